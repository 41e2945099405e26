// Recognizes severity labels and fields in one line of a Markdown review. Before roborev 0.68,
// reviewers chose their own layout and their own words.
import type { RoborevFinding } from "../../model/roborev.ts";

export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
export type ReviewSeverity = (typeof SEVERITIES)[number];

export interface Label {
  /** "unknown" is a severity field whose value means nothing to sp. */
  severity: RoborevFinding["severity"];
  /** The line's text without the label. */
  rest: string;
  /** "Severity: High" describes the lines around it. Any other label starts a finding. */
  isField: boolean;
  /** A word such as "Important:", which also starts ordinary remarks. */
  isVague?: boolean;
}

export interface ReviewLine {
  /** The text without list markers, heading marks, emphasis or HTML. */
  text: string;
  /** 1 to 6 for a heading, 7 for a line that is all bold, and otherwise 0. */
  headingLevel: number;
  /** Whether it is a top-level list item or a table's row. */
  isItem: boolean;
  isIndented: boolean;
  /** Whether it starts with a red sign, which reviewers use for their worst findings. */
  hasAlarm: boolean;
  /**
   * Whether it starts with some other sign, bold words or a tag, as a finding's first line does.
   */
  isTagged: boolean;
  label?: Label;
  field?: { key: FieldKey; value: string };
}

const WORDS: Record<ReviewSeverity, string> = {
  critical: "critical|blockers?|showstoppers?|p0|sev[- ]?[01]",
  high: "high|blocking|must[ _-]fix|important|major|severe|serious|urgent|p1|sev[- ]?2",
  medium: "medium|moderate|should[ _-]fix|p2|sev[- ]?3",
  low:
    "low|minor|nit(?:pick)?s?|trivial|cosmetic|optional|non-blocking|info(?:rmational)?|" +
    "suggestions?|nice[ -]to[ -]have|p[34]|sev[- ]?4",
};
const VAGUE = /^(?:important|major|severe|serious|urgent|blocking)$/i;

const FIELD_NAMES = {
  location: "location|files?(?:(?: and | ?[/&] ?)lines?)?|where",
  problem: "problem|issue|description|finding|what(?: goes| is|'s) wrong",
  fix: "(?:suggested |recommended )?fix|suggestion|recommendation|remediation|resolution",
  detail:
    "impact|(?:concrete )?harm|why(?: it matters)?|details?|lines?|title|category|type|" +
    "confidence|evidence|example|risk|explanation|reason|rationale|consequence",
};
export type FieldKey = keyof typeof FIELD_NAMES;

/** A path with a folder, or a file's name with a line. */
export const PLACE = new RegExp(
  String.raw`(?<![\w./-])(?:(?:[\w.@-]+/)+[\w.-]+\.\w+|[\w.-]+\.\w+(?=:\d))` +
    String.raw`(?:(?::|#L)\d+(?:[-–]L?\d+)?)?`,
);

const MAX_LINE_LENGTH = 2000;
const ANY = `(?:${Object.values(WORDS).join("|")})`;
/** One level, or two as in "Medium/High". */
const LEVEL = `(?<level>${ANY}(?: ?(?:[/&→-]|->|to|and|or) ?${ANY})?)`;
const KIND =
  "(?:[ -](?:severity|priority|risk))?" +
  "(?: (?:findings?|issues?|problems?|bugs?|concerns?|comments?|notes?))?";
const DASH = String.raw`(?:[:：|—–]|-+(?:\s|$))`;
const pattern = (source: string): RegExp => new RegExp(source, "iu");

const RATING = "(?:severity|priority|criticality|importance)(?: level)?";
const WHOLE_LEVEL = String.raw`[^\p{L}\d]{0,4}${LEVEL}(?![\w-])`;
/** "Severity: High", or "The fee is uncapped (severity: high)". */
const FIELDS = [
  `^${RATING} ?(?:${DASH}|=) ?${WHOLE_LEVEL}(?<rest>.*)`,
  String.raw`^(?<lead>.*?)(?:[(\[—–|,;.]|\s-) ?${RATING} ?(?:${DASH}|=) ?${WHOLE_LEVEL}(?<rest>.*)`,
].map(pattern);
const UNKNOWN_FIELD = pattern(String.raw`^${RATING} ?[:：] ?(?!none|n/a)(?<rest>\S.*)`);
const TAG = String.raw`\[[^\]]{1,30}\]`;
/** "High: text", "High (security): text", "[P1] text" or "src/fee.js:2: high: text". */
const LEADING = [
  String.raw`^${LEVEL}${KIND} ?(?:\([^)]*\))? ?(?:${DASH} ?)?$`,
  `^${LEVEL}${KIND} ?${DASH}(?<rest>.*)`,
  String.raw`^${LEVEL}${KIND} (?<rest>\([^)]*\) ?${DASH}.*)`,
  String.raw`^(?<lead>${TAG} ?)?[(\[]${LEVEL}${KIND}(?:[ ,/]+${ANY})?[)\]](?<rest>.*)`,
  String.raw`^(?<lead>\S+:\d[\d:-]*\x60?)[ :—–-]+` +
    String.raw`[(\[]?${LEVEL}${KIND} ?(?:[)\]]|${DASH})(?<rest>.*)`,
].map(pattern);
const CAPITALS = /^(?<level>CRITICAL|BLOCKER|HIGH|MEDIUM|LOW|P[0-4])[.!]* (?<rest>.*)/;
const BOLD = pattern(String.raw`^\*\*${LEVEL}${KIND}[.!]?\*\* (?<rest>.*)`);
const TRAILING = pattern(
  String.raw`^(?<lead>.+?) ?[(\[]${LEVEL}${KIND}[)\]](?<rest>$| ?${DASH}.*)`,
);
const CELL = pattern(String.raw`^[\W_]*${LEVEL}${KIND}[\W_]*$`);
const MARKED_LEVEL = pattern(`[\`*_]${LEVEL}[\`*_]`);
const LEVEL_PATTERNS = SEVERITIES.map((one) => pattern(`(?<!non-|\\w)(?:${WORDS[one]})\\b`));
const FIELD_PATTERNS = Object.entries(FIELD_NAMES).map(
  ([key, names]) => [key as FieldKey, pattern(String.raw`^(?:${names})\s?[:：]\s*(.*)`)] as const,
);
const NUMBER_OR_EMOJI = /^(?:\d+[.)] |\[[ x]\] |\p{Extended_Pictographic}|\uFE0F| )+/u;
const SIGN = /^\W*(?![✅✔👍🟢🎉])\p{Extended_Pictographic}/u;
const FINDING_NUMBER = /^(?:finding|issue) ?#?\d+ ?[:.)—–-]* ?/i;
const HTML = /<\/?(?:details|summary|b|strong|em|i|sub|sup|p|br|li|[ou]l|h\d|blockquote) ?\/?>/gi;
const BADGE = /!\[([^\]]{1,40}?)(?: badge)?\]\([^)]*\)/gi;

export function parseLine(raw: string): ReviewLine {
  const [, indent = "", hashes, marker, body = ""] =
    /^(\s*)(?:> ?)*(?:(#{1,6}) +)?((?:[-*+•]|\d+[.)]) +)?(.*)/.exec(
      raw.slice(0, MAX_LINE_LENGTH).replace(HTML, "").replace(BADGE, "[$1]"),
    ) ?? [];
  const marked = body.replace(/\s+/g, " ").replace(NUMBER_OR_EMOJI, "").trim();
  const text = marked
    .replace(/\*\*|(?<!\w)__(?=[A-Z])|(?<=[a-z:])__(?![\w.])/g, "")
    .replace(NUMBER_OR_EMOJI, "")
    .trim();
  const field = FIELD_PATTERNS.flatMap(([key, form]) => {
    const value = form.exec(text)?.[1];
    return value === undefined ? [] : { key, value };
  })[0];
  const isBold = !marker && !field && /^\*\*[^*]+\*\*:?$/.test(marked);
  const isTitle = Boolean(hashes ?? marker) || marked.startsWith("**");
  const label = labelInRow(text) ?? labelOf(text, marked, isTitle);
  return {
    text,
    headingLevel: hashes?.length ?? (isBold && !label?.isField ? 7 : 0),
    isItem: (marker !== undefined && !hashes && indent.length < 2) || text.startsWith("|"),
    isIndented: indent.length >= 2,
    hasAlarm: /^(?:[\s*_\d.)]*|\|.*)[🔴🟥🚨⛔🛑❌❗‼]/u.test(body),
    isTagged: SIGN.test(body) || /^\*\*|^(?:[[(【!]|[\p{L}\d -]{1,24}[:：] )/u.test(marked),
    label,
    field,
  };
}

function labelOf(text: string, marked: string, isTitle: boolean): Label | undefined {
  // Quoted code may contain "severity: high", so in backticks only the bare word is a label.
  const plain = text
    .replace(FINDING_NUMBER, "")
    .replace(/^[*_]([^*_]+)[*_](?!\w)/, "$1")
    .replace(MARKED_LEVEL, "$1");
  const field = FIELDS.map((form) => form.exec(plain)).find(
    (found) => found && !isInCode(found.groups?.lead),
  );
  const trailing = TRAILING.exec(plain);
  const found =
    field ??
    LEADING.map((form) => form.exec(plain)).find(Boolean) ??
    BOLD.exec(marked) ??
    CAPITALS.exec(plain) ??
    (isTitle || /^\w+$/.test(trailing?.groups?.lead ?? "") ? trailing : null);
  if (!found?.groups) {
    const rest = UNKNOWN_FIELD.exec(plain)?.groups?.rest;
    return rest ? { severity: "unknown", rest: `Rated "${rest}".`, isField: true } : undefined;
  }
  const { level = "", lead = "", rest = "" } = found.groups;
  return {
    severity: severityOf(level),
    rest: `${lead} ${rest.replace(/^[\s:：|—–.,)\]"'-]+/, "")}`.trim(),
    isField: !!field && !lead,
    isVague: !field && VAGUE.test(level) && plain.startsWith(level) && rest !== "",
  };
}

/** The most severe level that the words name. */
function severityOf(words: string): ReviewSeverity {
  return SEVERITIES.find((_, index) => LEVEL_PATTERNS[index]?.test(words)) ?? "high";
}

function isInCode(lead = ""): boolean {
  return lead.split("`").length % 2 === 0;
}

/** A table's row, or a line of tags such as "_Bug_ | _Major_". */
function labelInRow(row: string): Label | undefined {
  if (!/^[|_].*\|/.test(row)) return undefined;
  const cells = row.split("|").flatMap((cell) => cell.trim() || []);
  const levels = cells.flatMap((cell) => CELL.exec(cell)?.groups?.level ?? []);
  const others = cells.filter((cell) => !CELL.test(cell));
  if (!levels[0]) return undefined;
  const words = others.filter((cell) => !/^#?\d+$/.test(cell));
  const rest = (words.length > 0 ? words : others).join(" — ");
  return { severity: severityOf(levels[0]), rest, isField: false };
}
