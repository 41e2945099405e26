import { readFileSync } from "node:fs";
import { checkPlan, checkSpec } from "../../src/plan/check.ts";

export const fixture = (name) =>
  readFileSync(new URL(`../fixtures/plan/${name}`, import.meta.url), "utf8");
export const SPEC = fixture("spec.md");
export const PLAN = fixture("plan.md");

export const plan = (text, specText = SPEC) =>
  checkPlan("docs/plan.md", text, (path) => (path === "docs/spec.md" ? specText : undefined));
export const spec = (text) => checkSpec("docs/spec.md", text);

export function edited(text, from, to) {
  if (!text.includes(from)) throw new Error(`the fixture has no ${from}`);
  return text.replace(from, () => to);
}
