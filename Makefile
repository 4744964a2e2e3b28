.PHONY: help check test lint workloads dist

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' Makefile

check: ## Check every built-in subject
	go run ./cmd/oblige check

test: ## Run the tests
	go test ./...

lint: ## Type-check and lint every module, tests too
	for module in $$(git ls-files go.mod '*/go.mod'); do \
	  (cd "$$(dirname "$$module")" && go build -o /dev/null ./... && go vet ./... && golangci-lint run --allow-serial-runners ./...) || exit 1; \
	done

workloads: ## Run upstream's YRC workloads natively at full size, and under the race detector
	go test ./yrc -count 1 -full
	go test ./yrc -count 1 -full -race

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

dist: ## Build the command for each platform, under dist/
	for platform in $(PLATFORMS); do \
	  CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} \
	  go build -trimpath -o "dist/$${platform%/*}-$${platform#*/}/" ./cmd/oblige || exit 1; \
	done

.PHONY: report report-check

REPORT := go run ./cmd/oblige report --seed 1 --cases props/testdata/cases

report: ## Generate REPORT.md, and the table of catches that explain has built in
	$(REPORT) --markdown REPORT.md --catches cmd/oblige/catches.tsv

report-check: ## Fail if either of them is stale
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && \
	$(REPORT) --markdown "$$dir/REPORT.md" --catches "$$dir/catches.tsv" && \
	{ diff -u REPORT.md "$$dir/REPORT.md" && diff -u cmd/oblige/catches.tsv "$$dir/catches.tsv" || \
	  { echo "REPORT.md is stale: run 'make report'" >&2; exit 1; }; }

.PHONY: cases

cases: ## Regenerate the committed cases and rapid seeds that are missing or stale
	go test ./props -count 1 -run 'TestEachFaultHasACase|TestSeeds' -update

.PHONY: drivers

drivers: ## Check real collectors through examples/drivers, and the C recorder's example
	sh examples/drivers/run.sh

.PHONY: mutants
mutants: ## Mutate DIR (yrc, interp/fugc or marksweep), with the obligations as its only tests
	internal/mutants/run.sh '$(DIR)' '$(PATTERN)' '$(PERCENT)' '$(SKIP)'

.PHONY: lean-oracle
LEAN ?= lean
SEED ?= 1

lean-oracle: ## Have Lean evaluate the definitions of PROOF=path/to/yrc_opt_proof.lean, and compare the model with its answers
	@test -n "$(PROOF)" || { echo "usage: make lean-oracle PROOF=path/to/yrc_opt_proof.lean" >&2; exit 2; }
	go test ./model/yrcopt -count=1 -v -run 'Lean|Vectors' -proof "$$(realpath "$(PROOF)")" -lean "$(LEAN)" -oracle-seed $(SEED)

.PHONY: bench bench-native

bench-native: ## Compare the time to a first counterexample with that on real goroutines; needs two idle cores
	go test ./yrc/subject -run '^$$' -bench AgainstNative -benchtime 1x -timeout 0

bench: ## Run the scheduler beside Relacy, SPIN and GenMC, whichever are installed
	go run ./bench

.PHONY: explore
explore: ## Run the reference under every schedule of each two-thread YRC regression; MEMORY=tso for x86-TSO
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && go build -o "$$dir" ./cmd/oblige && \
	for case in $$(grep -l '^fault' $$(grep -LE '^(setup )?[CD]:' props/testdata/cases/yrc/*.case)); do \
	  echo "$$case"; "$$dir/oblige" explore "$$case" --reference --memory $(or $(MEMORY),sc) || exit 1; \
	done
