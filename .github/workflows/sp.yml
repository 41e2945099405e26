# As `sp init --github` writes it, except that the Action is the base branch's own dist/.
name: sp

run-name: >-
  ${{ github.event.number &&
  format('PR {0}: {1}', github.event.number, github.event.pull_request.title) || '' }}

on:
  pull_request:
    # GitHub sends "edited" when the base branch changes, and the new one may have stricter rules.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event.action == 'synchronize' }}

jobs:
  # This job runs the pull request's code, which can read anything the job has. Give it no secrets.
  run:
    name: sp run ${{ matrix.shard }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1/1] # [1/3, 2/3, 3/3] spreads the commands over three jobs
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Use the base branch's Action
        env:
          BASE: ${{ github.base_ref || github.event.merge_group.base_ref }}
        run: |
          from=$(git show-ref --verify --hash "refs/remotes/origin/${BASE#refs/heads/}")
          rm -rf .git/sp-action && mkdir .git/sp-action
          git archive "$from" action.yml dist | tar -x -C .git/sp-action
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: "20"
      - run: npm ci
        shell: bash
      - name: The gate needs the tracked files unchanged
        run: git checkout -- .
      - id: sp
        uses: ./.git/sp-action
        with:
          mode: run
          shard: ${{ matrix.shard }}
      - if: always() && steps.sp.outputs.artifact
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ steps.sp.outputs.artifact }}
          path: ${{ runner.temp }}/sp-results
          overwrite: true
          retention-days: 30

  # This is the required check. It has a write token, so it must never run the pull request's code.
  report:
    name: sp gate
    needs: run
    if: always() # a skipped job would count as a pass
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Use the base branch's Action
        env:
          BASE: ${{ github.base_ref || github.event.merge_group.base_ref }}
        run: |
          from=$(git show-ref --verify --hash "refs/remotes/origin/${BASE#refs/heads/}")
          rm -rf .git/sp-action && mkdir .git/sp-action
          git archive "$from" action.yml dist | tar -x -C .git/sp-action
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: sp-results-*
          path: ${{ runner.temp }}/sp-results
      - uses: ./.git/sp-action
        with:
          mode: report
