# Copy this file to .github/workflows/. docs/ci.md explains it.
name: oblige

on:
  push:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    if: github.event_name == 'push' || github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go install ./cmd/oblige && mkdir results
      # The seed is fixed, so a commit gets the same verdict each time.
      - name: Check
        run: >-
          oblige check --save results/cases --html results/report.html
          --junit results/junit.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: oblige-check
          path: results

  soak:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    # Shrinking starts after the search, so leave it time.
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go install ./cmd/oblige && mkdir results
      # The run's id is a new seed each night.
      - name: Soak
        run: >-
          oblige check --seed "$GITHUB_RUN_ID" --time 30m --save results/cases
          --html results/report.html --junit results/junit.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: oblige-soak
          path: results
          retention-days: 90
