// Reads a repository's workflows into jobs whose expressions have been replaced by their values.

import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { parse } from "yaml";
import * as z from "zod/mini";
import { WORKFLOWS } from "../../fs/layout.ts";
import { peekText } from "../../fs/read.ts";
import type { WorkflowStep } from "../steps.ts";
import { type Contexts, holds, interpolate } from "./expressions.ts";
import { rowsOf } from "./matrix.ts";

const text = z.catch(z.optional(z.string()), undefined);
const table = z.catch(z.record(z.string(), z.unknown()), {});
const Defaults = z.catch(
  z.optional(z.object({ run: z.object({ "working-directory": text, shell: text }) })),
  undefined,
);
const Inputs = z.catch(z.record(z.string(), z.object({ default: text })), {});
const Step = z.object({
  ...{ name: text, if: text, uses: text, run: text, shell: text, "working-directory": text },
  ...{ with: table, env: table, "continue-on-error": text },
});
const Steps = z.catch(z.array(Step), []);
const Job = z.object({
  ...{ name: text, "runs-on": z.optional(z.unknown()), container: z.optional(z.unknown()) },
  ...{ env: table, services: table, defaults: Defaults, steps: Steps },
  strategy: z.catch(z.object({ matrix: z.unknown() }), { matrix: {} }),
});
const Workflow = z.object({
  on: z.unknown(),
  ...{ env: table, defaults: Defaults, jobs: z.record(z.string(), Job) },
});
const Reusable = z.object({ workflow_call: z.object({ inputs: Inputs }) });
const Composite = z.object({ inputs: Inputs, runs: z.object({ steps: z.array(Step) }) });

export interface CiStep extends WorkflowStep {
  /** The variables and inputs that were left out, because they are secrets or are not known. */
  missing: string[];
  /** Whether its script or an input other than a secret has a value that is not known. */
  isUnknown: boolean;
}

/** A job, for one row of its matrix. */
export interface CiJob {
  /** The workflow's path. */
  file: string;
  id: string;
  name: string;
  events: string[];
  runsOn: string;
  container: unknown;
  services: Record<string, unknown>;
  env: Record<string, string>;
  missing: string[];
  /** The steps that run on a pull request, with those of local composite actions in their place. */
  steps: CiStep[];
}

const MAX_NESTING = 4;
const SECRET = /\$\{\{[^}]*\b(?:secrets\b|github\.token)/i;

export function workflowFiles(top: string): string[] {
  const folder = join(top, WORKFLOWS);
  const names = existsSync(`${folder}/`) ? readdirSync(folder) : [];
  return names.flatMap((name) => (/\.ya?ml$/.test(name) ? `${WORKFLOWS}/${name}` : [])).sort();
}

/** Every value is read as text, so that version 3.10 does not become 3.1. */
function readYaml(top: string, path: string): unknown {
  try {
    return parse(peekText(join(top, path)) ?? "", { schema: "failsafe", logLevel: "error" });
  } catch {
    return undefined;
  }
}

/**
 * A workflow's jobs, or undefined if it is not valid. Each job is there once for each row of its
 * matrix, with the most usual row first.
 */
export function readJobs(top: string, file: string): CiJob[] | undefined {
  const workflow = Workflow.safeParse(readYaml(top, file)).data;
  if (!workflow?.on) return undefined;
  const { on } = workflow;
  const events = typeof on === "string" || Array.isArray(on) ? [on].flat() : Object.keys(on);
  const inputs = defaultsOf(Reusable.safeParse(on).data?.workflow_call.inputs ?? {});
  return Object.entries(workflow.jobs).flatMap(([id, job]) => {
    const { matrix } = job.strategy;
    // A matrix that another job computes is an expression, and so are single values of some.
    const rows = typeof matrix === "string" ? [undefined] : rowsOf(Object(matrix));
    return rows.map((row): CiJob => {
      const isKnown = !JSON.stringify(row ?? "${{").includes("${{");
      const known = { ...ON_A_PULL_REQUEST, inputs, matrix: isKnown ? row : undefined };
      const missing: string[] = [];
      const runsOn = String(resolve(job["runs-on"], known, []) ?? "");
      const runner = { os: systemOf(runsOn), temp: "${{ runner.temp }}" };
      const outer = variables(workflow.env, known, missing);
      const env = { ...outer, ...variables(job.env, { ...known, env: outer }, missing) };
      const contexts = { ...known, runner, env };
      const run = { ...workflow.defaults?.run, ...job.defaults?.run };
      return {
        ...{ file, id, name: job.name ?? id, events, runsOn, env, missing },
        container: resolve(job.container, contexts, missing),
        services: Object(resolve(job.services, contexts, missing)),
        steps: job.steps.flatMap((step) =>
          resolveStep(top, step.run === undefined ? step : { ...run, ...step }, contexts, 0),
        ),
      };
    });
  });
}

/** The folders stand for themselves, since only the runner knows them. */
const ON_A_PULL_REQUEST = {
  github: { event_name: "pull_request", workspace: "${{ github.workspace }}" },
};

const systemOf = (runsOn: string) =>
  /windows/i.test(runsOn) ? "Windows" : /macos/i.test(runsOn) ? "macOS" : "Linux";

function defaultsOf(inputs: z.infer<typeof Inputs>): Record<string, string | undefined> {
  return Object.fromEntries(
    Object.entries(inputs).map(([name, input]) => [name, interpolate(input.default ?? "", {})]),
  );
}

/** Replaces the expressions in any YAML value. A key whose value is not known goes to `missing`. */
function resolve(value: unknown, contexts: Contexts, missing: string[]): unknown {
  if (typeof value === "string") return interpolate(value, contexts);
  if (!value || typeof value !== "object") return undefined;
  const entries = Object.entries(value).flatMap(([key, inner]) => {
    const resolved = key === "credentials" ? undefined : resolve(inner, contexts, missing);
    if (resolved === undefined) missing.push(key);
    return resolved === undefined ? [] : [[key, resolved] as const];
  });
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

const variables = (values: object, contexts: Contexts, missing: string[]) =>
  resolve(values, contexts, missing) as Record<string, string>;

function resolveStep(
  top: string,
  step: z.infer<typeof Step>,
  outer: Contexts,
  depth: number,
): CiStep[] {
  if (step.if !== undefined && !holds(step.if, outer)) return [];
  const missing: string[] = [];
  const env = variables(step.env, outer, missing);
  const contexts = { ...outer, env: { ...Object(outer.env), ...env } };
  const inputs = variables(step.with, contexts, missing);
  const composite = depth < MAX_NESTING && readComposite(top, step.uses);
  if (composite) {
    const given = Object.fromEntries(Object.keys(step.with).map((name) => [name, inputs[name]]));
    const inner = { ...contexts, inputs: { ...defaultsOf(composite.inputs), ...given } };
    return composite.runs.steps.flatMap((part) =>
      resolveStep(top, { ...part, env: { ...step.env, ...part.env } }, inner, depth + 1),
    );
  }
  const { uses, name, run, shell, "working-directory": folder } = step;
  const unknown: string[] = [];
  const fields = Object.entries({ uses, run, shell, "working-directory": folder });
  const resolved = variables(Object.fromEntries(fields.filter(([, it]) => it)), contexts, unknown);
  const lacksInput = Object.entries(step.with).some(
    ([key, value]) => !(key in inputs) && !/token|cache/.test(key) && !SECRET.test(String(value)),
  );
  return [
    {
      name: name && interpolate(name, contexts),
      ...{ uses, run, ...resolved, with: inputs, env, missing },
      "continue-on-error": step["continue-on-error"] === "true" || undefined,
      isUnknown: unknown.length > 0 || lacksInput,
    },
  ];
}

function readComposite(top: string, uses: string | undefined) {
  if (!uses || !/^[.$]\//.test(uses)) return undefined;
  return ["action.yml", "action.yaml"]
    .map((name) => Composite.safeParse(readYaml(top, posix.join("/", uses.slice(1), name))).data)
    .find(Boolean);
}

/** A step's action and script, to match patterns against. */
export const textOf = ({ uses, run }: WorkflowStep): string => uses ?? run ?? "";
