// The table that `sp audit` prints, a row at a time.

import type { AuditedChange } from "../gate/audit.ts";
import { escapeControls, listOf, plural } from "../text.ts";
import { summariseFunctions } from "./functions.ts";
import { clip } from "./markdown.ts";
import type { Paint } from "./terminal.ts";
import { shortCommit } from "./wording.ts";

const WIDTHS = [7, 40, 11, 9];
const COLOURS = { pass: "green", review: "yellow", blocked: "red", "not checked": "dim" } as const;

const pad = (cells: string[]) => cells.map((cell, index) => cell.padEnd(WIDTHS[index] ?? 0));

export const auditHeading = (paint: Paint): string =>
  paint("bold", pad(["Commit", "Title", "Verdict", "Tested", "Why"]).join("  "));

function stateOf({ verdict, findings }: AuditedChange): keyof typeof COLOURS {
  if (verdict !== "pass") return verdict === "blocked" ? verdict : "not checked";
  return findings.some(({ level }) => level === "warn") ? "review" : "pass";
}

export function auditRow(change: AuditedChange, paint: Paint): string {
  const { total, tested } = summariseFunctions(change.functions);
  const state = stateOf(change);
  const title = clip(escapeControls(change.title), WIDTHS[1] as number);
  const cells = pad([
    shortCommit(change.commit),
    title,
    state,
    total > 0 ? `${tested} of ${total}` : "",
    why(change),
  ]);
  return cells.with(2, paint(COLOURS[state], cells[2] as string)).join("  ");
}

function why({ verdict, proof, proofNote, findings, functions }: AuditedChange): string {
  const level = verdict === "blocked" ? "block" : "warn";
  const rules = [...new Set(findings.flatMap((one) => (one.level === level ? one.rule : [])))];
  const { untested } = summariseFunctions(functions);
  const names = `untested-code: ${listOf(
    untested.map(({ name }) => clip(name, 24)),
    1,
  )}`;
  const note = proofNote.startsWith("its source changes only in")
    ? "no change in behaviour"
    : clip(escapeControls(proofNote.replace(/^its? /, "")), 60);
  if (rules.length === 0 || verdict === "not-checked") return proof === "proven" ? proof : note;
  return rules.map((rule) => (rule === "untested-code" ? names : rule)).join(", ");
}

export function auditSummary(changes: AuditedChange[]): string {
  const count = (state: keyof typeof COLOURS) =>
    changes.filter((one) => stateOf(one) === state).length;
  const parts = [
    `${count("pass")} would pass`,
    `${count("review")} would pass with things to review`,
    `${count("blocked")} would be blocked`,
    ...(count("not checked") > 0 ? [`${count("not checked")} could not be checked`] : []),
  ];
  return `Of ${plural(changes.length, "change")}, ${listOf(parts)}.`;
}
