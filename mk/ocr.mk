# The executable embeds the OCR models. OCR_MODELS=FOLDER packs your own in place of the makers'.
TAGS += ocrmodels

assets:: toolchain
	@OCR_MODELS='$(abspath $(OCR_MODELS))' scripts/ocr.sh weights

.PHONY: bench-ocr

test-tools:: toolchain
	@scripts/ocr.sh peer
	@scripts/ocr.sh qemu

bench:: bench-ocr

# OCR beside RapidOCR. SCREENS=FOLDER adds a set of your own: NAME.png, with its labels in NAME.json.
bench-ocr: assets test-tools
	@scripts/ocr.sh fonts
	go run -tags '$(TAGS)' ./bench/ocr -screens '$(SCREENS)' -seed $(or $(SEED),1)

.PHONY: eval-labels
eval:: eval-labels

# The names that fields get from drawn labels, over fonts, sizes and scalings.
eval-labels: assets test-tools
	@scripts/ocr.sh fonts
	go test -tags '$(TAGS) eval' -count=1 -timeout 60m -v -run EvalLabels ./internal/e2e -label-seed $(or $(SEED),1)
