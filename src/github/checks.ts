import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { parseDocument } from "yaml";
import * as z from "zod/mini";
import { peekText } from "../fs/read.ts";
import type { Repo } from "../git/repo.ts";
import { type Check, failure, ok, warning } from "../model/check.ts";
import { ACTION_COPY } from "./vendor.ts";
import { WORKFLOWS } from "./workflows.ts";

const RUN_INIT = "run `sp init --github`";
const OUR_ACTION = /superpowers|(^|\/)sp([-@/]|$)/;
const OUR_COMMAND = /\bsp(\.cjs)?"? gate\b/;

const ParsedStep = z.object({
  uses: z.optional(z.string()),
  run: z.optional(z.unknown()),
  with: z.catch(z.record(z.string(), z.unknown()), {}),
});
type ParsedStep = z.infer<typeof ParsedStep>;

const ParsedWorkflow = z.object({
  on: z.union([z.string(), z.array(z.string()), z.record(z.string(), z.unknown())]),
  jobs: z.record(z.string(), z.object({ steps: z._default(z.array(ParsedStep), []) })),
});

/** `sp doctor`'s check that a workflow runs the gate on this project's pull requests. */
export function checkWorkflows(repo: Repo): Check[] {
  const folder = join(repo.top, WORKFLOWS);
  const names = existsSync(`${folder}/`)
    ? readdirSync(folder).filter((name) => /\.ya?ml$/.test(name))
    : [];
  const results = names.sort().flatMap((name) => checkWorkflow(repo, `${WORKFLOWS}/${name}`) ?? []);
  return results.length > 0
    ? results
    : [warning("no workflow runs the gate, so nothing verifies the ledger", RUN_INIT)];
}

function checkWorkflow({ top, prefix }: Repo, path: string): Check | undefined {
  const text = peekText(join(top, path)) ?? "";
  const document = parseDocument(text);
  const workflow =
    document.errors.length === 0 ? ParsedWorkflow.safeParse(document.toJS()).data : undefined;
  if (!workflow) {
    const ours = OUR_COMMAND.test(text) || text.includes(ACTION_COPY);
    return ours
      ? failure(`${path} is not a valid workflow`, `fix it, or delete it and ${RUN_INIT}`)
      : undefined;
  }
  const steps = Object.values(workflow.jobs).flatMap((job) => job.steps);
  if (!steps.some((step) => givesVerdict(step, prefix))) return undefined;
  const { on } = workflow;
  const events = typeof on === "string" || Array.isArray(on) ? [on].flat() : Object.keys(on);
  if (events.includes("pull_request_target"))
    return failure(
      `${path} runs the gate on pull_request_target, which exposes secrets to pull requests`,
      "use `pull_request`",
    );
  if (!events.includes("pull_request") && !events.includes("workflow_call"))
    return warning(
      `${path} runs the gate, but not on pull requests`,
      "add `pull_request` under `on`",
    );
  const copy = prefix + ACTION_COPY;
  if (text.includes(copy) && !existsSync(join(top, copy, "action.yml")))
    return failure(`${path} uses the Action in ${copy}, which is missing`, RUN_INIT);
  return ok(`${path} runs the gate; whether it is a required check is set on GitHub`);
}

function givesVerdict({ uses, run, with: inputs }: ParsedStep, prefix: string): boolean {
  if (uses === undefined) return OUR_COMMAND.test(String(run).replace(/^\s*#.*/gm, ""));
  const folder = posix.join(String(inputs["working-directory"] ?? "."), "/").replace(/^\.\//, "");
  const { mode } = inputs;
  // The Action's repository may have any name, in which case only `mode: report` identifies it.
  const isGate =
    mode === "report" || (OUR_ACTION.test(uses) && (mode === undefined || mode === "all"));
  return isGate && folder === prefix;
}
