.PHONY: soak-unruly

soak:: soak-unruly

# Over 10,000 actions on programs that misbehave by SEED, judged by the programs' own records.
soak-unruly: assets test-tools
	go test -tags '$(TAGS) soak' -count=1 -parallel 4 -timeout 6h -v -run SoakUnruly ./internal/e2e -seed $(or $(SEED),1)
