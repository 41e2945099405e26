/** What `sp respond` said about a finding. It is stored as a comment on the review. */
export interface FindingAnswer {
  id: string;
  state: "fixed" | "waived";
  /** The reason for a waiver, or the file that a fix changed. */
  text: string;
  closesReview: boolean;
}

// Daemons keep comments in this wording, so a change to it would reopen answered findings.
const CLOSES = ", which closes the review";
const ANSWER = new RegExp(
  `^Finding (f-[0-9a-f]+) is (fixed|waived)(${CLOSES})? \\([^)]*\\): (\\S[^]*)`,
);

export function formatAnswer(answer: FindingAnswer, task: number | undefined, commit: string) {
  const { id, state, text, closesReview } = answer;
  const where = `${task ? `Task ${task}, ` : ""}commit ${commit}`;
  return `Finding ${id} is ${state}${closesReview ? CLOSES : ""} (${where}): ${text}`;
}

export function parseAnswer(comment: string): FindingAnswer | undefined {
  const [, id, state, closes, text] = ANSWER.exec(comment) ?? [];
  if (!id || !text) return undefined;
  return { id, state: state as FindingAnswer["state"], text, closesReview: closes !== undefined };
}

/**
 * Redacts only what sp may store or show: a waiver's reason, or all of any other comment. The rest
 * of an answer must stay as it is, because a finding's id looks like a secret to the redactor.
 */
export function redactComment(comment: string, redact: (text: string) => string): string {
  const answer = parseAnswer(comment);
  if (!answer) return redact(comment);
  if (answer.state === "fixed") return comment;
  return comment.slice(0, -answer.text.length) + redact(answer.text);
}
