// How reviewers mark a finding's severity in Markdown. No layout is fixed before roborev 0.68.

export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Line {
  /** With no list marker, heading mark or emphasis. */
  text: string;
  isHeading: boolean;
  /** A list item that is not inside another. */
  isItem: boolean;
  label?: {
    severity: Severity;
    /** What the line says besides. */
    rest: string;
    /** "Severity: High" describes the lines around it; any other label starts what it describes. */
    isField: boolean;
  };
}

const MAX_LINE = 2000;
const LEVEL = `(?<level>${SEVERITIES.join("|")})`;
const KIND = "(?:[ -](?:severity|priority|risk))?(?: (?:findings?|issues?|problems?))?";
const DASH = String.raw`(?:[:：|—–]|-+(?:\s|$))`;
const pattern = (source: string): RegExp => new RegExp(source, "i");

const FIELDS = [
  String.raw`^severity(?: level)? ?${DASH} ?[^\p{L}\d]{0,4}${LEVEL}(?![\w-])(?<rest>.*)`,
  String.raw`^(?<lead>.*?)(?:[(\[—–|,;.]|\s-) ?severity ?${DASH} ?${LEVEL}(?![\w-])[)\]]?(?<rest>.*)`,
].map((source) => new RegExp(source, "iu"));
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
const ORNAMENT = /^(?:\d+[.)] |\p{Extended_Pictographic}|\uFE0F| )+/u;
const NUMBERED = /^(?:finding|issue) ?#?\d+ ?[:.)—–-]* ?/i;

export function readLine(raw: string): Line {
  const [, indent = "", hashes, marker, body = ""] =
    /^(\s*)(?:> ?)*(#{1,6} +)?((?:[-*+•]|\d+[.)]) +)?(.*)/.exec(raw.slice(0, MAX_LINE)) ?? [];
  const marked = body.replace(/\s+/g, " ").replace(ORNAMENT, "");
  const text = marked
    .replace(/\*\*|(?<!\w)__(?=[A-Z])|(?<=[a-z:])__(?![\w.])/g, "")
    .replace(ORNAMENT, "")
    .trim();
  const line = {
    text,
    isHeading: hashes !== undefined,
    isItem: marker !== undefined && indent.length < 2,
  };
  if (text.startsWith("|")) return { ...line, label: inRow(text) };
  // Code in backticks may well say "severity: high"; only the bare word there is a label.
  const plain = text.replace(NUMBERED, "").replace(new RegExp(`[\`*_]${LEVEL}[\`*_]`, "i"), "$1");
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
  const besides = `${lead} ${rest.replace(/^[\s:：|—–.,)\]-]+/, "")}`.trim();
  return {
    ...line,
    label: { severity: level.toLowerCase() as Severity, rest: besides, isField: !!field && !lead },
  };
}

function isInCode(lead = ""): boolean {
  return lead.split("`").length % 2 === 0;
}

function inRow(row: string): Line["label"] {
  const cells = row.split("|").flatMap((cell) => cell.trim() || []);
  const levels = cells.flatMap((cell) => CELL.exec(cell)?.groups?.level ?? []);
  const others = cells.filter((cell) => !CELL.test(cell));
  // A row that names every severity heads a table of counts.
  if (!levels[0] || levels.length > 2) return undefined;
  const words = others.filter((cell) => !/^#?\d+$/.test(cell));
  const rest = (words.length > 0 ? words : others).join(" — ");
  return { severity: levels[0].toLowerCase() as Severity, rest, isField: false };
}
