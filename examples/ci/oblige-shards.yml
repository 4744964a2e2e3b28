# Copy this file to .github/workflows/. docs/scale-out.md explains it.
name: oblige-shards

on:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3, 4, 5, 6, 7]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go install ./cmd/oblige
      # The run's id stays the same when a job is run again. Status 1 is a
      # finished shard that found a violation, which the merge reports.
      - name: Check one shard
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: >-
          oblige check --seed "$GITHUB_RUN_ID" --runs 100000000 --shard "$SHARD/$SHARDS"
          --json > "shard-$SHARD.json" || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json
          overwrite: true

  merge:
    needs: shard
    # It runs even after a shard has failed, to say which one is missing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go install ./cmd/oblige && mkdir results
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Merge
        run: >-
          oblige merge shard-*.json --save results/cases --html results/report.html
          --junit results/junit.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: oblige-merged
          path: results
          overwrite: true
