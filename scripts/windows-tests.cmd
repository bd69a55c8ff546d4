@echo off
rem Runs deskbot's tests on this Windows. They use the real mouse and keyboard for a few minutes, and replace the clipboard.
setlocal
cd /d "%~dp0"
set failed=0
"%~dp0win32.test.exe" -test.v -test.timeout=20m
if errorlevel 1 set failed=1
"%~dp0proc.test.exe" -test.v -test.timeout=5m
if errorlevel 1 set failed=1
set DESKBOT_HOME=%~dp0home
"%~dp0deskbot.exe" doctor --self-test
if errorlevel 1 set failed=1
exit /b %failed%
