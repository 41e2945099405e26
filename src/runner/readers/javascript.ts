import type { Cause } from "../report.ts";

const ASSERTION = /^(?:\w*Assert\w*|ERR_ASSERTION)\b|^(?:Error: )?(?:expect[.(]|Snapshot .* mismatched)/;
const MISSING =
  /is not (?:a function|a constructor|defined)\b|Cannot find (?:module|package)|does not provide an export named/;

/** The cause of a failure, from the first line of a JavaScript error: "TypeError: add is not a function". */
export function javascriptCause(error: string): Cause {
  if (ASSERTION.test(error)) return "assertion";
  return MISSING.test(error) ? "missing" : "crash";
}
