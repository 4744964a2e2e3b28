#!/bin/sh
# Builds the example drivers and the recorder's example, and checks that each
# ends as the docs say. Arguments go to `oblige drive`: run.sh --time 1m
set -eu
cd "$(dirname "$0")"
bin=$(mktemp -d)
trap 'rm -rf "$bin"' EXIT
flags="--save= $*"

# expect STATUS PATTERN COMMAND...: the command must end so, and print the pattern.
expect() {
  want=$1 pattern=$2 got=0
  shift 2
  echo "== $*" | sed "s|$bin/||g"
  "$@" >"$bin/out" || got=$?
  if [ "$got" != "$want" ] || ! grep "$pattern" "$bin/out"; then
    cat "$bin/out"
    echo "expected exit status $want and '$pattern'; got status $got" >&2
    exit 1
  fi
}

nim_driver() {
  name=$1
  shift
  nim c --hints:off -d:release --nimcache:"$bin/cache-$name" -o:"$bin/$name" "$@" nim/driver.nim
}

go build -o "$bin/" ../../cmd/oblige ./go
cc -O2 -o "$bin/boehm" boehm/driver.c -lgc
cc -O2 -pthread -o "$bin/collector" ../recorder/collector.c
cc -O2 -pthread -DNO_BARRIER -o "$bin/collector-no-barrier" ../recorder/collector.c
nim_driver orc --mm:orc
nim_driver arc --mm:arc

for driver in "$bin/go" "python3 python/driver.py" "lua5.4 lua/driver.lua incremental" "lua5.4 lua/driver.lua generational" "$bin/orc"; do
  expect 0 "All 7 obligations hold" "$bin/oblige" drive $flags -- $driver
done
expect 0 "6 hold, 1 not checked" "$bin/oblige" drive $flags -- "$bin/boehm"
expect 1 "heap/garbage_collected is violated" "$bin/oblige" drive $flags -- "$bin/arc"
grep "Case: [123] operation" "$bin/out"

if nim --version | grep "Version 2\.2\.6"; then
  nim_driver orc-partial --mm:orc -d:partial
  expect 1 "driver/no_crash" "$bin/oblige" replay nim/partial.case -- "$bin/orc-partial"
fi

"$bin/collector" >"$bin/sound.jsonl"
expect 0 "obligations: 5 hold" "$bin/oblige" trace "$bin/sound.jsonl"
"$bin/collector-no-barrier" >"$bin/no-barrier.jsonl"
expect 1 "heap/reachable_not_freed is violated" "$bin/oblige" trace "$bin/no-barrier.jsonl"
