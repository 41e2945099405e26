name: sp gate
description: Re-runs a pull request's tests, and checks its evidence of test-first, reviewed work
branding:
  icon: check-circle
  color: green

inputs:
  mode:
    description: >-
      `run` runs the pull request's tests and saves the results. `report` runs none of its code:
      it reads those results, checks everything else, and posts the comment. `review` has roborev
      review the change, for `roborev.ci: review`. `all` does these in one job. `rerun` re-runs
      the `report` job.
    default: all
  github-token:
    description: Reads approvals and overrides, posts the comment, and fetches the base branch.
    default: ${{ github.token }}
  working-directory:
    description: The project's folder, which contains `.superpowers/`.
    default: .
  shard:
    description: With `run`, the share of the commands that this job runs, such as `2/3`.
  results:
    description: >-
      The folder in which `run` saves its results and `report` reads them. The default is
      `sp-results` in the runner's temporary folder.
  base:
    description: >-
      Compares the checkout with this ref and ignores the event. Use it when the checkout is not the
      event's pull request. No approval is read and no comment is posted.
  comment:
    description: Whether to post the report on the pull request.
    default: "true"
  roborev-url:
    description: The roborev daemon or remote reader to query. It sets `roborev.ci` to `live`.
  roborev-key-id:
    description: The id of the key that signs requests to the remote reader.
  roborev-key:
    description: The signing key. Give it to the `report` job only.
  roborev-review:
    description: With `report`, the output `review` of the `review` job.
  workflow:
    description: With `rerun`, the file name of the workflow that has the required check.
    default: sp.yml
  job:
    description: With `rerun`, the name of the job that is the required check.
    default: sp gate

outputs:
  verdict:
    description: "`pass` or `blocked`."
  blocks:
    description: The number of blocking findings.
  warnings:
    description: The number of warnings.
  json:
    description: The path of a file with the verdict, as `sp gate --json` prints it.
  markdown:
    description: The path of a file with the report.
  results:
    description: With `run`, the folder that contains its results.
  artifact:
    description: With `run`, a name to upload the results under, such as `sp-results-2-of-3`.
  review:
    description: With `review`, its result. Pass it to the `report` job as `roborev-review`.

runs:
  using: node24
  main: dist/action.cjs
