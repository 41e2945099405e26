import * as z from "zod/mini";
import { LEVELS, RULE_IDS, type RuleId } from "./finding.ts";
import { MAX_GLOB } from "./limits.ts";
import { Risk } from "./plan.ts";

const text = z.string().check(z.trim(), z.minLength(1));
const count = z.int().check(z.gte(1));
const glob = text.check(z.maxLength(MAX_GLOB), z.regex(/^[^!]/));
const globs = z._default(z.array(glob), []);
const section = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => {
  const object = z.strictObject(shape);
  return z.prefault(object, {} as z.input<typeof object>);
};

const level = z.optional(z.enum(LEVELS));
const levels = Object.fromEntries(RULE_IDS.map((id) => [id, level]));

export const Config = z.strictObject({
  version: z._default(z.literal(1), 1),
  enforce: z._default(z.enum(["on", "off"]), "off"),
  tdd: z._default(z.boolean(), true),
  maxReviewRounds: z._default(count, 3),
  docsDir: z._default(text, "docs"),
  testCommand: z._default(z.nullable(text), null),
  testFilesCommand: z._default(z.nullable(text.check(z.includes("{files}"))), null),
  testReports: globs,
  baseBranch: z._default(z.nullable(text), null),
  riskPaths: z._default(z.record(glob, Risk), {}),
  paths: section({ tests: globs, support: globs, ignore: globs, source: globs, only: globs }),
  gate: section({
    mode: z._default(z.enum(["enforce", "advise"]), "enforce"),
    rules: section(levels as Record<RuleId, typeof level>),
    build: z._default(z.nullable(text), null),
    jobs: z._default(count, 1),
    timeoutSeconds: z._default(count, 1800),
    proofSeconds: z._default(count, 600),
    approval: z._default(z.enum(["never", "high", "always"]), "never"),
    override: z._default(z.enum(["others", "anyone", "nobody"]), "others"),
  }),
  roborev: section({
    enabled: z._default(z.boolean(), false),
    mode: z._default(z.enum(["task", "batch", "branch"]), "task"),
    batchSize: z._default(count, 3),
    blocking: z._default(z.array(z.enum(["critical", "high", "medium", "low"])), [
      "critical",
      "high",
    ]),
    requireResponseForWaive: z._default(z.boolean(), true),
    timeoutSeconds: z._default(count, 600),
    ci: z._default(z.enum(["ledger", "live", "review"]), "ledger"),
  }),
});
export type Config = z.infer<typeof Config>;

/** A preset is only a set of values that `sp init` writes into the config. */
export const PRESETS = {
  solo: { "gate.override": "anyone" },
  team: { "gate.rules.no-ledger": "note" },
  strict: { enforce: "on", "gate.approval": "high", "roborev.ci": "live" },
} as const;
export type Preset = keyof typeof PRESETS;
