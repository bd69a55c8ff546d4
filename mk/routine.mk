.PHONY: bench-routine soak-routine soak-programs soak-back-office soak-examples eval-drift eval-rows-task

bench:: bench-routine
soak:: soak-routine soak-programs soak-back-office soak-examples
eval:: eval-drift

# The time of a routine's step, with a control tree and by OCR.
bench-routine: assets test-tools
	go run -tags '$(TAGS)' ./bench/routine

# 200 rows under Wine, and 20 kills at random moments.
soak-routine: assets test-tools
	go test -tags '$(TAGS) soak' -count=1 -timeout 90m -v -run SoakRoutine ./internal/e2e

# 50 rows, three of them invalid, into HomeBank, KeePassXC and Django's admin, by routines as they were saved.
soak-programs: eval-tools
	go run -tags '$(TAGS)' ./bench/routine/programs

# Saved routines against programs that have changed.
eval-drift: assets test-tools
	go test -tags '$(TAGS) eval' -count=1 -timeout 60m -v -run EvalDrift ./internal/e2e

# 500 rows into the Lazarus customer file, a tenth invalid and a third there already, with a crash and five kills.
soak-back-office: assets test-tools
	go test -tags '$(TAGS) soak' -count=1 -timeout 90m -v -run SoakBackOffice ./internal/e2e

# The examples that decide: update or create in Django's admin, receipts with lines in HomeBank, and a table copied into KeePassXC.
soak-examples: eval-tools
	go run -tags '$(TAGS)' ./bench/routine/programs -examples

# One sentence and a workbook of 20 rows, with a small open model on this machine. MODEL may name another.
eval-rows-task: eval-tools
	scripts/local-model.sh run $(MODEL) -- go run -tags '$(TAGS)' ./bench/routine/programs -words
