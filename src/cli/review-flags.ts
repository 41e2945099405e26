import { readNamed } from "../fs/named.ts";
import { readStdin } from "../fs/read.ts";
import { buildReview, parseFindings, type ReviewInput } from "../workspace/steps/review-input.ts";
import type { Call } from "./call.ts";

/** The review that `sp review` or `sp done` was given. */
export function reviewFromFlags(root: string, { cwd, flags }: Call): ReviewInput {
  const { findings: name } = flags;
  if (name === undefined) return buildReview(root, flags);
  const file =
    name === "-"
      ? parseFindings("stdin", readStdin())
      : parseFindings(name, readNamed(root, cwd, name).text);
  return buildReview(root, flags, file);
}
