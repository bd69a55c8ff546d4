.PHONY: eval-tasks eval-local eval-check eval-tools soak-actions fuzz

eval:: eval-tasks
soak:: soak-actions fuzz

eval-tools: assets test-tools
	@bench/eval/install.sh

# The task suite, with the model of CONFIG. ONLY is a regular expression for the jobs' names.
EVAL = go run ./bench/eval -only '$(ONLY)' $(if $(CONFIG),-config '$(CONFIG)') $(EVAL_FLAGS)
eval-tasks: eval-tools
	$(EVAL)

# The same with the small model of `make demo-local`.
eval-local: eval-tools
	scripts/local-model.sh run $(MODEL) -- $(EVAL)

# Checks the suite itself, with no model: each form and routine job's known solution must satisfy its judge.
eval-check: eval-tools
	$(EVAL) -solve

# With DURATION, such as 72h, each platform runs for that long in place of its number of actions.
soak-actions: assets test-tools
	go run ./bench/soak -platform x11 -actions 20000 -duration $(or $(DURATION),0)
	go run ./bench/soak -platform wine -actions 5000 -duration $(or $(DURATION),0)

# Each parser of our own in turn, for FUZZTIME.
fuzz: toolchain
	grep -rHo '^func Fuzz\w*' internal | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(or $(FUZZTIME),1m) "./$${file%/*}" || exit; \
	done
