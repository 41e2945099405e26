// Cuts a Markdown review into passages, each of which is at most one finding. A label must not
// reach past its own passage, or a low finding would hide whatever comes next to it.
import { type Label, PLACE, parseLine, type ReviewLine } from "./labels.ts";

export interface Passage {
  first: ReviewLine;
  lines: ReviewLine[];
  label?: Label;
  /** Whether a horizontal rule comes before it. */
  isAfterRule: boolean;
}

const MAX_PASSAGE_LINES = 60;
const HORIZONTAL_RULE = /^\s*([-*_])\1{2,}\s*$/;
const TABLE_RULE = /^\s*\|[\s:|]*-[\s:|-]*$/;
const LEGEND_TITLE =
  /^((severity|priority|rating) )?(legend|rubric|scale|key|definitions|levels)( used)?[:：]?$/i;
/** The name of the field, with its value on the next line. */
const SEVERITY_ABOVE =
  /^[#* -]{0,8}severity[*: ]{0,5}\r?\n(?:\r?\n)?(?=[* ]{0,3}\w+[*. ]{0,3}\r?$)/gim;
/** A finding written as JSON, YAML or XML, which a reviewer may put in a fence. */
const RATED_DATA = /\b(?:severity|priority)["']?\s*(?:[:=]\s*["']?|>)(\w+)/gi;
const DESCRIBED_DATA =
  /\b(?:problem|description|message|issue|finding|title)["']?\s*[:=>]|<finding/i;
const PLACED_DATA = /\b(?:file|location|path|line)["']?\s*[:=>]/i;

/** `isLabel` can reject a label, so that its line is read as ordinary text. */
export function splitPassages(markdown: string, isLabel: (line: ReviewLine) => boolean): Passage[] {
  const passages: Passage[] = [];
  let open: Passage | undefined;
  let [isAfterBlank, isAfterRule] = [false, false];
  /** Inside a legend that defines the severities: those it has defined so far. */
  let legend: Set<string> | undefined;
  for (const row of rowsOf(markdown)) {
    if (row.trim() === "" || HORIZONTAL_RULE.test(row)) {
      isAfterBlank = true;
      if (row.trim() !== "") [open, legend, isAfterRule] = [undefined, undefined, true];
      continue;
    }
    const line = parseLine(row);
    // "Suggestion: ..." is the fix of the finding above it, if there is one.
    const isFix = line.field?.key === "fix" && (open?.label ?? open?.first.field);
    if (isFix || !isLabel(line)) line.label = undefined;
    const { label } = line;
    if (legend && label?.rest && !legend.has(label.severity) && !PLACE.test(label.rest)) {
      legend.add(label.severity);
      continue;
    }
    if (legend && line.isIndented && !label) continue;
    legend = LEGEND_TITLE.test(line.text) ? new Set() : undefined;
    if (legend) open = undefined;
    else if (open && continues(open, line, isAfterBlank)) {
      if (open.lines.length < MAX_PASSAGE_LINES) open.lines.push(line);
      open.label ??= label;
    } else if (line.text) {
      open = { first: line, lines: [line], label, isAfterRule };
      passages.push(open);
    }
    [isAfterBlank, isAfterRule] = [false, false];
  }
  return passages;
}

function continues({ first, lines, label }: Passage, line: ReviewLine, isAfterBlank: boolean) {
  if (line.headingLevel > 0 || (line.label && !line.label.isField)) return false;
  // Fields that belong together are either all list items, or none is.
  const previous = lines.findLast((one) => !one.isIndented) ?? first;
  const changesStyle = isAfterBlank && !line.isIndented && previous.isItem !== line.isItem;
  if (
    changesStyle &&
    (previous.field || previous.label?.isField || previous.isItem) &&
    previous.field?.value !== ""
  )
    return false;
  const hasProse = lines.some((one) => one !== first && !one.field && !one.label);
  if (line.label) {
    if (lines.some((one) => one.label?.isField)) return false;
    if (label) return label.severity === line.label.severity && !hasProse;
    const isTitle = first.headingLevel > 0 || (first.isItem && line.isIndented);
    return (isTitle || first.field !== undefined) && (!hasProse || line.isIndented);
  }
  if (line.field) {
    const { key } = line.field;
    if (isAfterBlank && first.isItem && line.isItem && first.label?.rest) return false;
    const isSingle = key === "location" || key === "problem";
    return !(isSingle && lines.some(({ field }) => field?.key === key));
  }
  if (line.isIndented || lines.at(-1)?.field?.value === "") return true;
  const isDescribed = lines.some(
    (one) => (one.label ? one.label.rest : one.field?.key !== "location") && !one.headingLevel,
  );
  // After a severity and a place, a field with any name is the description.
  if (line.isItem) return !isAfterBlank && !isDescribed && label?.isField === true;
  return !isAfterBlank || !isDescribed;
}

/** The review's rows without fenced code, unless the fence wraps the whole review. */
function rowsOf(markdown: string): string[] {
  const unwrapped = /^```(?:markdown|md|text)?\r?\n([\s\S]*)\n```$/.exec(markdown.trim())?.[1];
  const rows = (unwrapped ?? markdown).replace(SEVERITY_ABOVE, "Severity: ").split(/\r?\n/);
  const fences = rows.flatMap((row, index) => (/^\s*(?:```|~~~)[^`]*$/.test(row) ? index : []));
  // Only pairs count: a fence that is never closed must not hide the rest of the review.
  for (let index = 1; index < fences.length; index += 2) {
    const [start = 0, end = 0] = [fences[index - 1], fences[index]];
    const code = rows.slice(start + 1, end).join(" ");
    rows.fill("", start, end + 1);
    rows[start] = asFinding(code) ?? "";
  }
  return rows.flatMap((row, index) => {
    // A table's header is no finding, even if a column is called "Critical".
    const isHeader = /^\s*\|/.test(row) && TABLE_RULE.test(rows[index + 1] ?? "");
    if (isHeader || TABLE_RULE.test(row)) return [];
    return (/^\s*[[{<]["{a-z]/.test(row) && asFinding(row)) || row;
  });
}

/** Rewrites findings that are given as data as one line, labelled with the worst severity. */
function asFinding(data: string): string | undefined {
  if (!DESCRIBED_DATA.test(data) || !(PLACED_DATA.test(data) || PLACE.test(data))) return undefined;
  const levels = [...data.matchAll(RATED_DATA)].map(([, level = ""]) => level);
  const isMinor = (level: string) => parseLine(`${level}: x`).label?.severity === "low";
  const isMedium = (level: string) => parseLine(`${level}: x`).label?.severity === "medium";
  const worst =
    levels.find((level) => !isMinor(level) && !isMedium(level)) ??
    levels.find(isMedium) ??
    levels[0];
  return worst && `- Severity: ${worst} ${data.replace(/\s+/g, " ")}`;
}
