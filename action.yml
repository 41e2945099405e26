name: sp gate
description: Checks a pull request's evidence of test-first, reviewed work, and runs its tests again
branding:
  icon: check-circle
  color: green

inputs:
  mode:
    description: >-
      `run` runs the pull request's commands and saves their results. `report` runs none of its code: it reads those
      results, checks the rest, and posts. `all` does both in one job. `rerun` starts the `report` job again.
    default: all
  github-token:
    description: Reads approvals and overrides, posts the comment, and fetches the base branch.
    default: ${{ github.token }}
  working-directory:
    description: The project's folder, which holds `.superpowers/`.
    default: .
  shard:
    description: With `run`, the share of the commands that this job runs, such as `2/3`.
  results:
    description: >-
      The folder that `run` saves its results in, and that `report` reads them from. By default, `sp-results` in the
      runner's temporary folder.
  base:
    description: >-
      Judges what is checked out against this ref and ignores the event, for a checkout that is not the event's pull
      request. No approval is read and no comment is posted.
  comment:
    description: Whether to post the report on the pull request.
    default: "true"
  roborev-url:
    description: The roborev daemon or remote reader to ask. Giving one means `roborev.ci` is `live`.
  roborev-key-id:
    description: The id of the key that signs requests to the remote reader.
  roborev-key:
    description: That key. Give it to the `report` job only.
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
    description: How many findings block.
  warnings:
    description: How many findings are warnings.
  json:
    description: The path of a file with the verdict, as `sp gate --json` prints it.
  markdown:
    description: The path of a file with the report.
  results:
    description: With `run`, the folder that holds its results.
  artifact:
    description: With `run`, a name to upload them under, such as `sp-results-2-of-3`.

runs:
  using: node24
  main: dist/action.cjs
