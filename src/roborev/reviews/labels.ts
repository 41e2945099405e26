// Recognizes severity labels in one line of a Markdown review. Before roborev 0.68, reviewers
// chose their own layout.

export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
export type ReviewSeverity = (typeof SEVERITIES)[number];

export interface ReviewLine {
  /** The text without list markers, heading marks or emphasis. */
  text: string;
  isHeading: boolean;
  /** Whether it is a top-level list item. */
  isItem: boolean;
  label?: {
    severity: ReviewSeverity;
    /** The line's text without the label. */
    rest: string;
    /** "Severity: High" describes the lines around it. Any other label starts a finding. */
    isField: boolean;
  };
}

const MAX_LINE_LENGTH = 2000;
const LEVEL = `(?<level>${SEVERITIES.join("|")})`;
const KIND = "(?:[ -](?:severity|priority|risk))?(?: (?:findings?|issues?|problems?))?";
const DASH = String.raw`(?:[:：|—–]|-+(?:\s|$))`;
const pattern = (source: string): RegExp => new RegExp(source, "i");

const WHOLE_LEVEL = String.raw`${LEVEL}(?![\w-])`;
/** "Severity: High", or "The fee is uncapped (severity: high)". */
const FIELDS = [
  String.raw`^severity(?: level)? ?${DASH} ?[^\p{L}\d]{0,4}${WHOLE_LEVEL}(?<rest>.*)`,
  String.raw`^(?<lead>.*?)(?:[(\[—–|,;.]|\s-) ?severity ?${DASH} ?${WHOLE_LEVEL}[)\]]?(?<rest>.*)`,
].map((source) => new RegExp(source, "iu"));
/** "High: text", "High (security): text" or "[High] text". */
const LEADING = [
  String.raw`^${LEVEL}${KIND} ?(?:\(\d+\))? ?(?:$|${DASH}(?<rest>.*))`,
  String.raw`^${LEVEL}${KIND} (?<rest>\([^)]*\) ?${DASH}.*)`,
  String.raw`^[(\[]${LEVEL}${KIND}[)\]](?<rest>.*)`,
].map(pattern);
const BOLD = pattern(String.raw`^\*\*${LEVEL}${KIND}\.?\*\* (?<rest>.*)`);
const TRAILING = pattern(
  String.raw`^(?<lead>.+?) ?[(\[]${LEVEL}${KIND}[)\]](?<rest>$| ?${DASH}.*)`,
);
const CELL = pattern(String.raw`^\W*${LEVEL}\W*$`);
const NUMBER_OR_EMOJI = /^(?:\d+[.)] |\p{Extended_Pictographic}|\uFE0F| )+/u;
const FINDING_NUMBER = /^(?:finding|issue) ?#?\d+ ?[:.)—–-]* ?/i;

export function parseLine(raw: string): ReviewLine {
  const [, indent = "", hashes, marker, body = ""] =
    /^(\s*)(?:> ?)*(#{1,6} +)?((?:[-*+•]|\d+[.)]) +)?(.*)/.exec(raw.slice(0, MAX_LINE_LENGTH)) ??
    [];
  const marked = body.replace(/\s+/g, " ").replace(NUMBER_OR_EMOJI, "");
  const text = marked
    .replace(/\*\*|(?<!\w)__(?=[A-Z])|(?<=[a-z:])__(?![\w.])/g, "")
    .replace(NUMBER_OR_EMOJI, "")
    .trim();
  const line = {
    text,
    isHeading: hashes !== undefined,
    isItem: marker !== undefined && indent.length < 2,
  };
  if (text.startsWith("|")) return { ...line, label: labelInTableRow(text) };
  // Quoted code may contain "severity: high", so in backticks only the bare word is a label.
  const plain = text
    .replace(FINDING_NUMBER, "")
    .replace(new RegExp(`[\`*_]${LEVEL}[\`*_]`, "i"), "$1");
  const field = FIELDS.map((form) => form.exec(plain)).find(
    (found) => found && !isInCode(found.groups?.lead),
  );
  const isTitle = line.isHeading || marker !== undefined || marked.startsWith("**");
  const found =
    field ??
    LEADING.map((form) => form.exec(plain)).find(Boolean) ??
    BOLD.exec(marked) ??
    (isTitle ? TRAILING.exec(plain) : null);
  if (!found?.groups) return line;
  const { level = "", lead = "", rest = "" } = found.groups;
  const severity = level.toLowerCase() as ReviewSeverity;
  const remainder = `${lead} ${rest.replace(/^[\s:：|—–.,)\]-]+/, "")}`.trim();
  return { ...line, label: { severity, rest: remainder, isField: !!field && !lead } };
}

function isInCode(lead = ""): boolean {
  return lead.split("`").length % 2 === 0;
}

function labelInTableRow(row: string): ReviewLine["label"] {
  const cells = row.split("|").flatMap((cell) => cell.trim() || []);
  const levels = cells.flatMap((cell) => CELL.exec(cell)?.groups?.level ?? []);
  const others = cells.filter((cell) => !CELL.test(cell));
  // A row that names most severities is the header of a table of counts.
  if (!levels[0] || levels.length > 2) return undefined;
  const words = others.filter((cell) => !/^#?\d+$/.test(cell));
  const rest = (words.length > 0 ? words : others).join(" — ");
  return { severity: levels[0].toLowerCase() as ReviewSeverity, rest, isField: false };
}
