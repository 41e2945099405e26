import { type Document, isScalar, parseDocument, visit } from "yaml";
import { COPY } from "../fs/layout.ts";
import type { Config } from "../model/config.ts";
import { installSteps, keyVariables, type ReviewAgent } from "./review-steps.ts";
import { type JobSetup, official, pinnedVersion, shell, type WorkflowStep } from "./steps.ts";

export interface WorkflowOptions {
  /** The project's folder: "" or a path that ends in a slash. */
  prefix: string;
  /** owner/repo@ref, or undefined to use the repository's own copy of the Action. */
  action: string | undefined;
  setup: JobSetup;
  /** Where the report job gets roborev's reviews from, if roborev is on. */
  roborev: Config["roborev"]["ci"] | undefined;
  /** The agent to install for `roborev.ci: review`, if sp knows it. */
  agent: ReviewAgent | undefined;
}

// The functions below fill in the names, the steps and the empty concurrency group.

const GATE_TEMPLATE = `
name:
# The number tells this run from those of the branch's other pull requests.
run-name: >-
  \${{ github.event.number && format('PR {0}: {1}', github.event.number,
  github.event.pull_request.title) || '' }}

on:
  pull_request:
    # GitHub sends "edited" when the base branch changes, and the new one may have stricter rules.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions: {}

concurrency:
  group: \${{ github.workflow }}-\${{ github.ref }}
  cancel-in-progress: \${{ github.event.action == 'synchronize' }}

jobs:
  # This job runs the pull request's code, which can read anything the job has. Give it no secrets.
  run:
    name:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    container:
    services:
    env:
    strategy:
      fail-fast: false
      matrix:
        shard: [1/1] # [1/3, 2/3, 3/3] spreads the commands over three jobs
    steps: []

  # This job has the reviewer's key, so it must never run the pull request's code.
  review:
    name:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    outputs:
      review: \${{ steps.sp.outputs.review }}
    steps: []

  # This is the required check. It has a write token, so it must never run the pull request's code.
  report:
    name:
    needs: run
    if: always() # a skipped job would count as a pass
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps: []
`;

const RERUN_TEMPLATE = `
# An approval or an override does not update a failed check by itself, so this re-runs the check.
name:

on:
  pull_request_review:
    types: [submitted, dismissed]
  issue_comment:
    types: [created, edited, deleted]

permissions: {}

jobs:
  rerun:
    name:
    if: |-
      (github.event_name == 'pull_request_review' && github.event.review.state != 'commented') ||
      (github.event.issue.pull_request &&
      (startsWith(github.event.comment.body, '/sp ') ||
      startsWith(github.event.changes.body.from, '/sp ')))
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency:
      group:
    permissions:
      actions: write # to re-run the job
      contents: read
      pull-requests: read # to find the head commit
      statuses: write # to withdraw a pass that is too old to re-run
    steps: []
`;

/** A pull request cannot put a file here, and no test runner or linter looks here. */
export const UNPACKED_ACTION = ".git/sp-action";

/** The workflows by file name, and the name of the check that the base branch must require. */
export function workflowsFor(options: WorkflowOptions): {
  check: string;
  files: Record<string, string>;
} {
  const folder = options.prefix.slice(0, -1);
  const stem = folder ? `sp-${folder.replace(/[^\p{L}\p{N}_]+/gu, "-")}` : "sp";
  return {
    check: projectName("sp gate", options),
    files: {
      [`${stem}.yml`]: gateWorkflow(options),
      [`${stem}-rerun.yml`]: rerunWorkflow(options, `${stem}.yml`),
    },
  };
}

/** Each project of a monorepo has its own workflows, and GitHub tells checks apart only by name. */
function projectName(name: string, { prefix }: WorkflowOptions): string {
  return prefix ? `${name} (${prefix.slice(0, -1)})` : name;
}

function gateWorkflow(options: WorkflowOptions): string {
  const { prefix, action, setup, roborev, agent } = options;
  const prepare = (inputs?: WorkflowStep["with"]) => [
    official("checkout", { "fetch-depth": 0, "persist-credentials": false, ...inputs }),
    ...(action ? [] : [unpackAction(prefix)]),
  ];
  const sp = (inputs: Record<string, string>): WorkflowStep => ({
    uses: action ?? `./${UNPACKED_ACTION}`,
    with: { ...inputs, "working-directory": prefix.slice(0, -1) || undefined },
  });
  const results = "${{ runner.temp }}/sp-results";
  const upload = official("upload-artifact", {
    name: "${{ steps.sp.outputs.artifact }}",
    path: results,
    overwrite: true,
    "retention-days": 30,
  });
  const roborevInputs = {
    "roborev-url": "${{ vars.ROBOREV_URL }}",
    "roborev-key-id": "${{ vars.ROBOREV_KEY_ID }}",
    "roborev-key": "${{ secrets.ROBOREV_KEY }}",
  };
  const reviewInput = { "roborev-review": "${{ needs.review.outputs.review }}" };
  const reviewJob = {
    "jobs.review.name": projectName("sp review", options),
    "jobs.review.steps": [
      ...installSteps(agent),
      ...prepare(),
      { id: "sp", ...sp({ mode: "review" }), env: keyVariables(agent) },
    ],
    "jobs.report.needs": ["run", "review"],
  };
  return fillIn(GATE_TEMPLATE, {
    ...(roborev === "review" ? reviewJob : { "jobs.review": null }),
    name: projectName("sp", options),
    "jobs.run.name": `${projectName("sp run", options)} \${{ matrix.shard }}`,
    "jobs.run.runs-on": setup.runsOn ?? "ubuntu-latest",
    "jobs.run.container": setup.container ?? null,
    "jobs.run.services": unlessEmpty(setup.services) ?? null,
    "jobs.run.env": unlessEmpty(setup.env) ?? null,
    "jobs.run.steps": [
      ...prepare(setup.checkout),
      ...setup.steps.map((step) => ({
        ...step,
        with: unlessEmpty(step.with),
        env: unlessEmpty(step.env),
      })),
      {
        id: "sp",
        ...sp({ mode: "run", shard: "${{ matrix.shard }}" }),
        env: unlessEmpty(setup.testEnv),
      },
      { if: "always() && steps.sp.outputs.artifact", ...upload },
    ],
    "jobs.report.name": projectName("sp gate", options),
    "jobs.report.steps": [
      ...prepare(),
      official("download-artifact", { pattern: "sp-results-*", path: results }),
      sp({
        mode: "report",
        ...(roborev === "live" && roborevInputs),
        ...(roborev === "review" && reviewInput),
      }),
    ],
  });
}

function unlessEmpty<Table extends object>(table: Table | undefined): Table | undefined {
  return Object.values(table ?? {}).some((value) => value !== undefined) ? table : undefined;
}

function unpackAction(prefix: string): WorkflowStep {
  return {
    name: "Use the base branch's copy of the Action, or this branch's if the base has none yet",
    env: {
      BASE: "${{ github.base_ref || github.event.merge_group.base_ref }}",
      COPY: prefix + COPY,
    },
    ...shell([
      'from=$(git show-ref --verify --hash "refs/remotes/origin/${BASE#refs/heads/}")',
      'git cat-file -e "$from:$COPY/action.yml" || from=HEAD',
      `rm -rf ${UNPACKED_ACTION} && mkdir ${UNPACKED_ACTION}`,
      `git archive "$from:$COPY" | tar -x -C ${UNPACKED_ACTION}`,
    ]),
  };
}

function rerunWorkflow(options: WorkflowOptions, workflow: string): string {
  const copy = options.prefix + COPY;
  const inputs = { mode: "rerun", workflow, job: projectName("sp gate", options) };
  const checkout = official("checkout", {
    ref: "${{ github.event.repository.default_branch }}",
    "sparse-checkout": copy,
    "persist-credentials": false,
  });
  const hasCopy = `hashFiles('${copy.replaceAll("'", "''")}/action.yml') != ''`;
  const pullNumber = "${{ github.event.pull_request.number || github.event.issue.number }}";
  return fillIn(RERUN_TEMPLATE, {
    name: projectName("sp rerun", options),
    "jobs.rerun.name": projectName("sp rerun", options),
    // A new job cancels one that waits in its group, so each person has their own.
    "jobs.rerun.concurrency.group": `\${{ github.workflow }}-${pullNumber}-\${{ github.actor_id }}`,
    "jobs.rerun.steps": options.action
      ? [{ uses: options.action, with: inputs }]
      : [checkout, { if: hasCopy, uses: `./${copy}`, with: inputs }],
  });
}

/** Sets values in a template by their dotted paths, and deletes for null. Comments are kept. */
function fillIn(template: string, values: Record<string, unknown>): string {
  const document = parseDocument(template.trimStart());
  for (const [path, value] of Object.entries(values)) {
    const node = document.createNode(value, { aliasDuplicateObjects: false });
    if (value === null) document.deleteIn(path.split("."));
    else document.setIn(path.split("."), node);
  }
  addLineComments(document);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

function addLineComments(document: Document): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !isScalar(value)) return;
      const version = key.value === "uses" && pinnedVersion(String(value.value));
      if (version) value.comment = ` ${version}`;
      // A deployment environment would not protect the key: it would have to admit every branch.
      if (/^\$\{\{ secrets\./.test(String(value.value)))
        value.comment = " zizmor: ignore[secrets-outside-env]";
    },
  });
}
