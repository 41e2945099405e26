# As `sp init --github` writes it, except that the Action is the default branch's own dist/.
# An approval or an override does not update a failed check by itself, so this re-runs the check.
name: sp rerun

on:
  pull_request_review:
    types: [submitted, dismissed]
  issue_comment:
    types: [created, edited, deleted]

permissions: {}

jobs:
  rerun:
    name: sp rerun
    if: |-
      (github.event_name == 'pull_request_review' && github.event.review.state != 'commented') ||
      (github.event.issue.pull_request &&
      (startsWith(github.event.comment.body, '/sp ') ||
      startsWith(github.event.changes.body.from, '/sp ')))
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency:
      group: >-
        ${{ github.workflow }}-${{ github.actor_id }}-${{
        github.event.pull_request.number || github.event.issue.number }}
    permissions:
      actions: write # to re-run the job
      contents: read
      pull-requests: read # to find the head commit
      statuses: write # to withdraw a pass that is too old to re-run
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          sparse-checkout: dist
          persist-credentials: false
      - uses: ./
        with:
          mode: rerun
          workflow: sp.yml
          job: sp gate
