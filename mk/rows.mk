.PHONY: bench-rows eval-sheets soak-rows

bench:: bench-rows
eval:: eval-sheets
soak:: soak-rows

# Batches of 1,000 to 100,000 rows: the time to the first row beside two readers of workbooks, and the time of a row.
bench-rows: build
	@scripts/sheets.sh peers
	go run ./bench/rows $(BENCH_FLAGS) bin/deskbot $(DESKBOT_TOOLS)/sheets/bin/python

# Workbooks of four writers, against what LibreOffice shows.
eval-sheets: toolchain
	@scripts/sheets.sh writers
	go test -tags eval -count=1 -v -run Eval ./internal/sheet -seed $(or $(SEED),1)

# Files that are copied, renamed, sorted, corrected and run on two machines; random routines, crashes and kills.
soak-rows: assets
	go test -count=1 -timeout 1h -run 'Office|NoRoutineSaves|EachValidRow' ./internal/batch -seeds 3000
