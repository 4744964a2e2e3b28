#!/bin/sh
# Usage: submit.sh DIR SHARDS [FLAG or PATTERN of oblige check]...
#
# Submits a job array with one task for each shard, and a job that merges them.
# DIR and oblige must be visible from every node. docs/scale-out.md explains it.
set -eu
dir=${1:?name a directory for the results} shards=${2:?give the number of shards}
shift 2
mkdir -p "$dir"

array=$(sbatch --parsable --chdir "$dir" --array "0-$((shards - 1))" "$(dirname "$0")/shard.sbatch" "$shards" "$@")
# The merge runs even after a task has failed, to say which shard is missing.
sbatch --chdir "$dir" --dependency "afterany:${array%%;*}" --job-name oblige-merge --output merge.log \
	--wrap 'oblige merge shard-*.json --html report.html --junit junit.xml'
