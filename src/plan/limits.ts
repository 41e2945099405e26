import type { Problems } from "./problems.ts";

const MAX_CHARACTERS = 4_000_000;

export function withinLimits(text: string, problems: Problems): boolean {
  if (text.includes("\0")) {
    problems.error(1, "the file holds NUL bytes, so it is UTF-16 or not text; save it as UTF-8");
    return false;
  }
  if (text.length > MAX_CHARACTERS) {
    problems.error(1, `the file is over the limit of ${MAX_CHARACTERS} characters; split it`);
    return false;
  }
  return true;
}
