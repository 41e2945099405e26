name: CI

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  checks:
    name: Lint, types, dist and tests
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
      - run: .ci/run

  test:
    name: Test on ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
        exclude:
          - { os: ubuntu-latest, node: 24 } # the job above covers it
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: ${{ matrix.node }}
      - run: npm ci
      - run: npm test

  action:
    name: The Action on the example, on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Record the example's feature, and a copy with a file outside any task
        id: example
        run: |
          node --input-type=module >> "$GITHUB_OUTPUT" <<'EOF'
          import { finishedLoans } from "./examples/loans.mjs";
          const honest = finishedLoans();
          const dishonest = honest.copy().write({ "src/extra.js": "export {};\n" }).commit();
          console.log(`honest=${honest.dir}\ndishonest=${dishonest.dir}`);
          EOF
      - name: Judge the honest branch
        uses: ./
        with:
          working-directory: ${{ steps.example.outputs.honest }}
          base: main
      - name: Judge the dishonest branch
        id: dishonest
        continue-on-error: true
        uses: ./
        with:
          working-directory: ${{ steps.example.outputs.dishonest }}
          base: main
      - name: Check that it was blocked, and why
        env:
          OUTCOME: ${{ steps.dishonest.outcome }}
          VERDICT: ${{ steps.dishonest.outputs.json }}
        run: |
          test "$OUTCOME" = failure
          grep untraced-file < "$VERDICT"
