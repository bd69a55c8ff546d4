# Builds the Windows tests on Linux, which has the Lazarus cross compiler, and runs them on Windows itself.
name: Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make windows-tests
      - uses: actions/upload-artifact@v4
        with:
          name: windows-tests
          path: bin/windows-tests
          if-no-files-found: error

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2022, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: windows-tests
      - name: Make room for the test forms
        shell: powershell
        run: Set-DisplayResolution -Width 1920 -Height 1080 -Force
      - name: Test
        shell: cmd
        run: run.cmd
