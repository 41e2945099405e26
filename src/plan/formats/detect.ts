import { posix } from "node:path";
import type { PlanFormat } from "../../model/plan.ts";
import type { PlanFiles } from "./format.ts";

const FENCED = /^[ \t]*(`{3,}|~{3,})[^`\n]*\n[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))/gm;
const field = (name: string, value = "") =>
  new RegExp(String.raw`(?<![\p{L}\x60])${name}[*_]{0,2} ?[:：|][\s*_\x60-]{0,12}${value}`, "iu");
const OWN = {
  covers: field("covers", String.raw`(?:R-?\d|none\b)`),
  status: field("status", String.raw`(?:draft|approved)\b`),
  others: [field("spec"), field("done when"), field("test command")],
};
const SUPERPOWERS = /superpowers:|^# .*implementation plan|^[\s*[\]x-]{0,12}step 1\b|^\*\*goal:/im;
const BOX = String.raw`^[ \t]*[-*+] \[.\]\*? [*_]*`;
const CONTENT: [PlanFormat, RegExp][] = [
  ["spec-kit", new RegExp(String.raw`${BOX}T\d{3}`, "m")],
  ["kiro", new RegExp(String.raw`_Requirements: |${BOX}\d+\. `, "m")],
  ["openspec", new RegExp(String.raw`${BOX}\d+\.\d`, "m")],
];
const SIBLINGS: [PlanFormat, string][] = [
  ["openspec", "proposal.md"],
  ["kiro", "requirements.md"],
  ["kiro", "bugfix.md"],
  ["spec-kit", "spec.md"],
];
export const TASKS_FILE = "tasks.md";

/** Which tool wrote a plan. Undefined for sp's own format, also if the plan has mistakes. */
export function formatOf(path: string, text: string, files: PlanFiles): PlanFormat | undefined {
  const prose = text.replace(/\r\n?/g, "\n").replace(FENCED, "");
  const hasOwnFields = [OWN.status, ...OWN.others].filter((one) => one.test(prose)).length;
  if (OWN.covers.test(prose) && hasOwnFields > 1) return undefined;
  if (posix.basename(path) === TASKS_FILE) {
    if (/(?:^|\/)\.kiro\//.test(path)) return "kiro";
    if (/(?:^|\/)openspec\//.test(path)) return "openspec";
    const has = (name: string) => files.read(posix.join(posix.dirname(path), name)) !== undefined;
    const found = SIBLINGS.find(([, name]) => has(name));
    const isSpecKit = CONTENT[0]?.[1].test(prose);
    if (found) return isSpecKit ? "spec-kit" : found[0];
  }
  if (!/^#+ \W*task ?\d/im.test(prose)) {
    const found = CONTENT.find(([, pattern]) => pattern.test(prose));
    if (found) return found[0];
  }
  if (SUPERPOWERS.test(prose) || /(?:^|\/)superpowers\/plans\//.test(path)) return "superpowers";
  const isOwn = OWN.covers.test(prose) || OWN.status.test(prose) || hasOwnFields > 1;
  return !isOwn && /^#+ \W*task ?\d/im.test(prose) ? "superpowers" : undefined;
}
