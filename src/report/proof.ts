import type { Judgement } from "../gate/rules/proof.ts";
import type { JudgedFunction } from "../gate/rules/runs.ts";
import { escapeControls } from "../text.ts";
import { functionLines, withoutListedFunctions } from "./functions.ts";
import type { Paint } from "./terminal.ts";
import { PROOF_COLOURS } from "./wording.ts";

/** What `sp prove` found for one task, as lines of text. */
export function proofLines(
  id: number,
  { proof, proofNote, findings, functions }: Judgement & { functions: JudgedFunction[] },
  paint: Paint = (_, text) => text,
): string[] {
  return [
    `Task ${id}: ${paint(PROOF_COLOURS[proof], proof)}: ${proofNote}.`,
    ...functionLines(functions),
    ...withoutListedFunctions(findings, functions).flatMap(({ rule, message, details, fix }) => [
      `- ${rule}: ${message}`,
      ...(details ?? []).map((line) => `    ${line}`),
      `  ${fix}`,
    ]),
  ].map(escapeControls);
}
