import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { parseDocument } from "yaml";
import * as z from "zod/mini";
import { HOME } from "../fs/layout.ts";
import { peekText } from "../fs/read.ts";
import type { Repo } from "../git/repo.ts";
import { fault, ok, type Result, warning } from "../model/check.ts";

const WORKFLOWS = ".github/workflows";
const WRITE_IT = "run `sp init --github`";
const OUR_ACTION = /superpowers|(^|\/)sp([-@/]|$)/;
const OUR_COMMAND = /\bsp(\.cjs)?"? gate\b/;

const Step = z.object({
  uses: z.optional(z.string()),
  run: z.optional(z.unknown()),
  with: z.catch(z.record(z.string(), z.unknown()), {}),
});
type Step = z.infer<typeof Step>;

const Workflow = z.object({
  on: z.union([z.string(), z.array(z.string()), z.record(z.string(), z.unknown())]),
  jobs: z.record(z.string(), z.object({ steps: z._default(z.array(Step), []) })),
});

/** Whether a workflow gives this project's pull requests the gate's verdict. */
export function checkWorkflow(repo: Repo): Result[] {
  const folder = join(repo.top, WORKFLOWS);
  const names = existsSync(`${folder}/`)
    ? readdirSync(folder).filter((name) => /\.ya?ml$/.test(name))
    : [];
  const results = names.sort().flatMap((name) => judge(repo, `${WORKFLOWS}/${name}`) ?? []);
  return results.length > 0
    ? results
    : [warning("no workflow runs the gate, so nothing verifies the ledger", WRITE_IT)];
}

function judge({ top, prefix }: Repo, path: string): Result | undefined {
  const text = peekText(join(top, path)) ?? "";
  const document = parseDocument(text);
  const workflow =
    document.errors.length === 0 ? Workflow.safeParse(document.toJS()).data : undefined;
  if (!workflow) {
    const ours = OUR_COMMAND.test(text) || text.includes(`${HOME}/action`);
    return ours
      ? fault(`${path} is not a valid workflow`, `mend it, or delete it and ${WRITE_IT}`)
      : undefined;
  }
  const steps = Object.values(workflow.jobs).flatMap((job) => job.steps);
  if (!steps.some((step) => givesVerdict(step, prefix))) return undefined;
  const { on } = workflow;
  const events = typeof on === "string" || Array.isArray(on) ? [on].flat() : Object.keys(on);
  if (events.includes("pull_request_target"))
    return fault(
      `${path} runs the gate on pull_request_target, which hands secrets to a pull request's code`,
      "use `pull_request`",
    );
  if (!events.includes("pull_request") && !events.includes("workflow_call"))
    return warning(
      `${path} runs the gate, but not on pull requests`,
      "add `pull_request` under `on`",
    );
  const copy = `${prefix}${HOME}/action`;
  if (text.includes(copy) && !existsSync(join(top, copy, "action.yml")))
    return fault(`${path} uses the Action in ${copy}, which is missing`, WRITE_IT);
  return ok(`${path} runs the gate; whether it is a required check is set on GitHub`);
}

function givesVerdict({ uses, run, with: inputs }: Step, prefix: string): boolean {
  if (uses === undefined) return OUR_COMMAND.test(String(run).replace(/^\s*#.*/gm, ""));
  const folder = posix.join(String(inputs["working-directory"] ?? "."), "/").replace(/^\.\//, "");
  const { mode } = inputs;
  // The Action's repository may have any name, and then its mode tells it apart.
  const isGate =
    mode === "report" || (OUR_ACTION.test(uses) && (mode === undefined || mode === "all"));
  return isGate && folder === prefix;
}
