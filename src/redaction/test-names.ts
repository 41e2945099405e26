import { createHash } from "node:crypto";
import { MASK, maskSpans, type Span } from "./mask.ts";

const MAX_NAME_WIDTH = 500;
/** A long digest of a short secret would let a reader find the secret by trying every value. */
const SHORT_DIGEST = 2;
const LONG_DIGEST = 6;
const LONG_SECRET = 16;

/** The two steps of masking a name. */
export interface NameMasking {
  /** Replaces the value of a variable with a mask that names the variable. */
  maskValues(name: string): string;
  findDisallowed(name: string): Span[];
}

/**
 * Chooses how the tests of one run are spelled in the ledger and in reports.
 *
 * What gets masked depends on the machine and on the files, while a name has to compare equal
 * between a failing run, a passing run and CI. So a test that the ledger already names keeps that
 * spelling, whatever would be masked here and now.
 */
export function spellNames(
  names: string[],
  recorded: Set<string>,
  masking: NameMasking,
  isWanted: (name: string) => boolean,
): Map<string, string> {
  const spellings = new Map<string, string>();
  for (const name of names) {
    if (recorded.has(fitName(name))) spellings.set(name, fitName(name));
  }
  const taken = new Set(spellings.values());
  // Longest first, because a short digest also fits the name that needed a longer one.
  for (const spelling of [...recorded].sort((a, b) => b.length - a.length)) {
    if (taken.has(spelling) || !spelling.includes("[redacted")) continue;
    const open = names.filter((name) => !spellings.has(name));
    for (const name of namesBehind(spelling, open, masking)) spellings.set(name, spelling);
    taken.add(spelling);
  }
  for (const name of names) {
    if (spellings.has(name) || !isWanted(name)) continue;
    let spelling = maskName(name, masking);
    // Two tests must not share a name only because their digests start alike.
    for (let extra = 1; taken.has(spelling) && extra <= LONG_DIGEST; extra++) {
      spelling = maskName(name, masking, extra);
    }
    spellings.set(name, spelling);
    taken.add(spelling);
  }
  return spellings;
}

function maskName(name: string, masking: NameMasking, extraDigits = 0): string {
  const text = masking.maskValues(name);
  const spans = masking.findDisallowed(text);
  if (spans.length === 0) return fitName(text);
  const hidden = spans.reduce((sum, { start, end }) => sum + end - start, 0);
  const digits = (hidden < LONG_SECRET ? SHORT_DIGEST : LONG_DIGEST) + extraDigits;
  const label = `#${digestOf(text).slice(0, digits)}`;
  return fitName(
    maskSpans(
      text,
      spans.map((span) => ({ ...span, label })),
    ),
  );
}

/** The names in this run that a masked spelling can have been made from. */
function namesBehind(spelling: string, names: string[], masking: NameMasking): string[] {
  const visible = spelling
    .replace(/(?:\[[^\]]*)?…$/, "[redacted]")
    .split(MASK)
    .filter((_, at) => at % 2 === 0);
  const candidates = names.filter((name) => fits(name, visible));
  const labels = [...spelling.matchAll(MASK)].map(([, label = ""]) => label);
  const digest = labels.find((label) => label.startsWith("#"))?.slice(1);
  if (digest !== undefined) {
    const isSource = (text: string) => digestOf(text).startsWith(digest);
    const sources = candidates.filter(
      (name) => isSource(name) || isSource(masking.maskValues(name)),
    );
    if (sources.length > 0 || labels.every((label) => label.startsWith("#"))) return sources;
  }
  const same = candidates.filter((name) => maskName(name, masking) === spelling);
  if (same.length > 0) return same;
  // The variable has another value here, or none.
  if (candidates.length === 1) return candidates;
  const masked = candidates.filter((name) => maskName(name, masking) !== fitName(name));
  // A mask with no label stands for every test that differs only in its secret.
  return masked.length === 1 || labels.includes("") ? masked : [];
}

/** Whether `name` is these texts in order, with anything between them. */
function fits(name: string, [first = "", ...rest]: string[]): boolean {
  if (!name.startsWith(first) || !name.endsWith(rest.at(-1) ?? "")) return false;
  let position = first.length;
  return rest.every((text) => {
    const at = name.indexOf(text, position);
    position = at + text.length;
    return at >= 0;
  });
}

function digestOf(name: string): string {
  return createHash("sha256").update(name).digest("hex");
}

function fitName(name: string): string {
  return shorten(name, MAX_NAME_WIDTH);
}

export function shorten(text: string, width: number): string {
  const short = text.trim();
  return short.length > width ? `${[...short].slice(0, width - 1).join("")}…` : short;
}
