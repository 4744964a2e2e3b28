#!/bin/sh
# Mutates one package with gremlins, and lets only the obligations kill the mutants.
#
#   internal/mutants/run.sh DIR [PATTERN] [PERCENT] [SKIP]
#
# PATTERN selects obligations as in `oblige check`; the default is DIR's last part.
# PERCENT is each mutant's share of the default budget. SKIP is a regular
# expression for the names of files to leave alone. Run it from the module's root.
# WORKERS mutants are tested at once, each on one core. GREMLINS names an installed copy.
set -eu
dir=${1:?name a package directory, such as marksweep}
dir=${dir%/}
pattern=${2:-$(basename "$dir")}
percent=${3:-100}
skip=${4:-/}
gremlins=${GREMLINS:-go run github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0}

# gremlins runs a package's own tests, so it gets a copy in which there is only one.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
trap 'exit 130' INT TERM
mkdir "$copy/module"
tar -c --exclude .git --exclude '*_test.go' . | tar -x -C "$copy/module"
cd "$copy/module"
name=$(go list -f '{{.Name}}' "./$dir")
cat >"$dir/mutants_test.go" <<GO
package ${name}_test

import (
	"os"
	"testing"

	"$(go list -m)/internal/mutants"
)

func TestObligations(t *testing.T) {
	os.CreateTemp("$copy", "started")
	mutants.Check(t, "$pattern", $percent)
}
GO

# A mutant may allocate without end. Not every system can limit that.
ulimit -d 4000000 2>/dev/null || true
GOMAXPROCS=1 GOGC=400 GOFLAGS="-vet=off -count=1 -ldflags=-w ${GOFLAGS:-}" \
	$gremlins unleash "./$dir" --workers "${WORKERS:-1}" \
	--exclude-files / --exclude-files "$skip" --timeout-coefficient 10 \
	--invert-assignments --invert-bitwise --invert-bwassign --invert-logical --invert-loopctrl \
	--remove-self-assignments | tee "$copy/log"

# gremlins counts a mutant that does not compile as killed. One start was the run for coverage.
lived=$(grep -c '^ *LIVED' "$copy/log" || true)
compiled=$(($(find "$copy" -maxdepth 1 -name 'started*' | wc -l) - 1))
[ "$compiled" -ge 0 ]
echo "Of $compiled mutants that are covered and compile, the obligations kill $((compiled - lived))."
