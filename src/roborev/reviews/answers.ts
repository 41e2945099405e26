// The comments that sp leaves on a review. Daemons keep them in this wording, so a change to it
// would reopen answered findings.
import { RoborevFinding } from "../../model/roborev.ts";
import { tryParseJson } from "../daemon/http.ts";

/** What `sp respond` said about a finding. */
export interface FindingAnswer {
  id: string;
  state: "fixed" | "waived";
  /** The reason for a waiver, or for a fix that is not in the finding's file. */
  reason: string | undefined;
  commit: string;
  closesReview: boolean;
}

const CLOSES = ", which closes the review";
const ELSEWHERE = "elsewhere: ";
const ANSWER = new RegExp(
  `^Finding (f-[0-9a-f]+) is (fixed|waived)(${CLOSES})? \\([^)]*?([0-9a-f]*)\\): (\\S[^]*)`,
);
const SIGHTING = "This finding stays open if the review is rerun: ";

export function formatAnswer(answer: FindingAnswer, task: number | undefined): string {
  const { id, state, reason, commit, closesReview } = answer;
  const where = `${task ? `Task ${task}, ` : ""}commit ${commit}`;
  const fix = reason ? ELSEWHERE + reason : "a later review confirmed it";
  const text = state === "waived" ? reason : fix;
  return `Finding ${id} is ${state}${closesReview ? CLOSES : ""} (${where}): ${text}`;
}

export function parseAnswer(comment: string): FindingAnswer | undefined {
  const [, id, state, closes, commit = "", text] = ANSWER.exec(comment) ?? [];
  if (!id || !text) return undefined;
  const answer = { id, commit, closesReview: closes !== undefined };
  if (state === "waived") return { ...answer, state, reason: text };
  const reason = text.startsWith(ELSEWHERE) ? text.slice(ELSEWHERE.length) : undefined;
  return { ...answer, state: "fixed", reason };
}

/** With no ledger, a comment is the only place for a finding that a rerun does not erase. */
export function formatSighting({ id, severity, problem, location }: RoborevFinding): string {
  return SIGHTING + JSON.stringify({ id, severity, problem, location });
}

export function parseSighting(comment: string): RoborevFinding | undefined {
  if (!comment.startsWith(SIGHTING)) return undefined;
  const json = tryParseJson(comment.slice(SIGHTING.length)) as object | undefined;
  const { data } = RoborevFinding.safeParse({ ...json, state: "open" });
  if (!data || !/^f-[0-9a-f]+$/.test(data.id)) return undefined;
  const { id, severity, problem, location, state } = data;
  return { id, severity, problem, location, state };
}

/** Whether a reason is words that a reviewer can judge, and not "x", "n/a" or "<why>". */
export function isReason(text: string): boolean {
  const written = text.replace(/\[redacted\]|^\s*<[^<>]*>\s*$/g, "").toLowerCase();
  // Some scripts put no spaces between words.
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}/gu;
  return new Set(written.replace(unspaced, " $& ").match(/[\p{L}\p{M}]{2,}/gu)).size >= 2;
}

/**
 * Redacts only what sp may store or show: a reason, a finding's text, or all of any other comment.
 * The rest must stay as it is, because a finding's id looks like a secret to the redactor.
 */
export function redactComment(comment: string, redact: (text: string) => string): string {
  const sighting = parseSighting(comment);
  if (sighting) {
    const { problem, location } = sighting;
    const text = { problem: redact(problem), location: location && redact(location) };
    return formatSighting({ ...sighting, ...text });
  }
  const answer = parseAnswer(comment);
  if (!answer) return redact(comment);
  return answer.reason ? comment.slice(0, -answer.reason.length) + redact(answer.reason) : comment;
}
