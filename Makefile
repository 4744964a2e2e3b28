.PHONY: report report-check

REPORT := go run ./cmd/oblige report --seed 1 --cases props/testdata/cases

report: ## Generate REPORT.md, and the table of catches that explain has built in
	$(REPORT) --markdown REPORT.md --catches cmd/oblige/catches.tsv

report-check: ## Fail if either of them is stale
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && \
	$(REPORT) --markdown "$$dir/REPORT.md" --catches "$$dir/catches.tsv" && \
	{ diff -u REPORT.md "$$dir/REPORT.md" && diff -u cmd/oblige/catches.tsv "$$dir/catches.tsv" || \
	  { echo "REPORT.md is stale: run 'make report'" >&2; exit 1; }; }

.PHONY: drivers

drivers: ## Check real collectors through examples/drivers, and the C recorder's example
	sh examples/drivers/run.sh

.PHONY: mutants
mutants: ## Mutate DIR (yrc, interp/fugc or marksweep), with the obligations as its only tests
	internal/mutants/run.sh '$(DIR)' '$(PATTERN)' '$(PERCENT)' '$(SKIP)'
