import { mapping, official, renderSteps, type Step, scalar, shell } from "./steps.ts";
import { VENDORED } from "./vendor.ts";

export interface Setup {
  /** The project's folder: "" or a path that ends in a slash. */
  prefix: string;
  /** owner/repo@ref, or undefined to use the repository's own copy. */
  action: string | undefined;
  toolchain: Step[];
  /** Whether the report job asks a roborev daemon. */
  roborev: boolean;
}

export interface Workflows {
  /** The name of the check to require. */
  check: string;
  /** By file name. */
  files: Record<string, string>;
}

/** No pull request can put a file here, and no test runner or linter looks here. */
const UNPACKED = ".git/sp-action";

export function workflowsFor(setup: Setup): Workflows {
  const folder = setup.prefix.slice(0, -1);
  // Each project of a monorepo has its own workflows, and checks are told apart by name alone.
  const slug = `sp${folder && `-${folder.replace(/[^\p{L}\p{N}_]+/gu, "-")}`}`;
  const named = (name: string) => (folder ? `${name} (${folder})` : name);
  return {
    check: named("sp gate"),
    files: {
      [`${slug}.yml`]: gateWorkflow(setup, named),
      [`${slug}-rerun.yml`]: rerunWorkflow(setup, named, `${slug}.yml`),
    },
  };
}

type Named = (name: string) => string;

function gateWorkflow({ prefix, action, toolchain, roborev }: Setup, named: Named): string {
  const checkout = official("checkout", { "fetch-depth": 0, "persist-credentials": false });
  const prepare = action ? [checkout] : [checkout, unpack(prefix)];
  const sp = (inputs: Record<string, string>): Step => [
    `uses: ${action ?? `./${UNPACKED}`}`,
    ...mapping("with", {
      ...inputs,
      "working-directory": prefix ? prefix.slice(0, -1) : undefined,
    }),
  ];
  const results = "${{ runner.temp }}/sp-results";
  const upload = official("upload-artifact", {
    name: "${{ steps.sp.outputs.artifact }}",
    path: results,
    overwrite: true,
    "retention-days": 30,
  });
  // An environment would guard nothing, as it would have to admit every pull request.
  const reader = [
    "  roborev-url: ${{ vars.ROBOREV_URL }}",
    "  roborev-key-id: ${{ vars.ROBOREV_KEY_ID }}",
    "  roborev-key: ${{ secrets.ROBOREV_KEY }} # zizmor: ignore[secrets-outside-env]",
  ];
  const run = [
    ...prepare,
    ...toolchain,
    ["id: sp", ...sp({ mode: "run", shard: "${{ matrix.shard }}" })],
    ["if: always() && steps.sp.outputs.artifact", ...upload],
  ];
  const report = [
    ...prepare,
    official("download-artifact", { pattern: "sp-results-*", path: results }),
    [...sp({ mode: "report" }), ...(roborev ? reader : [])],
  ];
  return `name: ${scalar(named("sp"))}

on:
  pull_request:
    # "edited" is how GitHub tells of a new base branch, whose rules may be stricter.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions: {}

concurrency:
  group: \${{ github.workflow }}-\${{ github.ref }}
  cancel-in-progress: \${{ github.event.action == 'synchronize' }}

jobs:
  # Runs the pull request's code, which can read all that this job is given: give it no secret.
  run:
    name: ${scalar(`${named("sp run")} \${{ matrix.shard }}`)}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1/1] # [1/3, 2/3, 3/3] spreads the commands over three jobs
    steps:
${renderSteps(run)}

  # The required check. It holds a write token: add no step that runs the pull request's code.
  report:
    name: ${scalar(named("sp gate"))}
    needs: run
    if: always() # a skipped job would count as a pass
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
${renderSteps(report)}
`;
}

function unpack(prefix: string): Step {
  return [
    "name: Take the base branch's copy of the Action, or this branch's if it has none yet",
    ...mapping("env", {
      BASE: "${{ github.base_ref || github.event.merge_group.base_ref }}",
      COPY: prefix + VENDORED,
    }),
    ...shell([
      'from=$(git show-ref --verify --hash "refs/remotes/origin/${BASE#refs/heads/}")',
      'git cat-file -e "$from:$COPY/action.yml" || from=HEAD',
      `rm -rf ${UNPACKED} && mkdir ${UNPACKED}`,
      `git archive "$from:$COPY" | tar -x -C ${UNPACKED}`,
    ]),
  ];
}

function rerunWorkflow({ prefix, action }: Setup, named: Named, workflow: string): string {
  const copy = prefix + VENDORED;
  const inputs = mapping("with", { mode: "rerun", workflow, job: named("sp gate") });
  const checkout = official("checkout", {
    ref: "${{ github.event.repository.default_branch }}",
    "sparse-checkout": copy,
    "persist-credentials": false,
  });
  const isThere = scalar(`hashFiles('${copy.replaceAll("'", "''")}/action.yml') != ''`);
  const steps = action
    ? [[`uses: ${action}`, ...inputs]]
    : [checkout, [`if: ${isThere}`, `uses: ${scalar(`./${copy}`)}`, ...inputs]];
  return `# An approval or an override does not turn a red check green by itself, so this runs the check again.
name: ${scalar(named("sp rerun"))}

on:
  pull_request_review:
    types: [submitted, dismissed]
  issue_comment:
    types: [created, edited, deleted]

permissions: {}

jobs:
  rerun:
    name: ${scalar(named("sp rerun"))}
    if: >-
      (github.event_name == 'pull_request_review' && github.event.review.state != 'commented') ||
      (github.event.issue.pull_request &&
      (startsWith(github.event.comment.body, '/sp ') || startsWith(github.event.changes.body.from, '/sp ')))
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency:
      group: \${{ github.workflow }}-\${{ github.event.pull_request.number || github.event.issue.number }}
    permissions:
      actions: write # to start the job again
      contents: read
      pull-requests: read # to find the head commit
    steps:
${renderSteps(steps)}
`;
}
