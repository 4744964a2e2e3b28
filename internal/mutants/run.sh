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
	"fmt"
	"os"
	"os/exec"
	"testing"

	"$(go list -m)/internal/mutants"
)

func TestObligations(t *testing.T) {
	os.CreateTemp("$copy", "started")
	digest := mutants.Check(t, "$pattern", $percent)
	change, _ := exec.Command("diff", "-rbU0", "$copy/original", ".").Output()
	passed, _ := os.CreateTemp("$copy", fmt.Sprint("passed-", digest, "-"))
	passed.Write(change)
}
GO
cp -R "$dir" "$copy/original"

# A mutant may allocate without end. Not every system can limit that.
ulimit -d 4000000 2>/dev/null || true
GOMAXPROCS=1 GOGC=400 GOFLAGS="-vet=off -count=1 -ldflags=-w ${GOFLAGS:-}" \
	$gremlins unleash "./$dir" --workers "${WORKERS:-1}" \
	--exclude-files / --exclude-files "$skip" --timeout-coefficient 10 \
	--invert-assignments --invert-bitwise --invert-bwassign --invert-logical --invert-loopctrl \
	--remove-self-assignments | tee "$copy/log"

# gremlins counts a mutant that does not compile as killed. One start was the run for coverage, of the original.
cd "$copy"
compiled=$(($(find . -maxdepth 1 -name 'started*' | wc -l) - 1))
original=$(find . -maxdepth 1 -name 'passed-*' -size 0 | cut -d- -f2)
[ -n "$original" ]
alike=$(find . -maxdepth 1 -name "passed-$original-*" -size +0)
changed=$(find . -maxdepth 1 -name 'passed-*' ! -name "passed-$original-*")
show() {
	printf '\n%s: %d\n' "$1" "$(echo "$2" | wc -w)"
	for file in $2; do grep -v -e '^diff' -e '^---' "$file" | sed '/^+++/s/\t.*//'; done
}
show "Survivors that ran as the original does" "$alike"
show "Survivors that ran differently" "$changed"
printf '\nOf %d mutants that are covered and compile, the obligations kill %d.\n' "$compiled" $((compiled - $(echo "$alike $changed" | wc -w)))
