import { parseLine, type ReviewLine, type ReviewSeverity } from "./labels.ts";

interface MarkdownFinding {
  severity: ReviewSeverity;
  problem: string;
  location?: string;
  fix?: string;
}

/** The lines of a review that belong to one severity label. */
interface LabelledBlock {
  severity: ReviewSeverity;
  lines: string[];
  /** It starts with a bare severity, so each list item below is a separate finding. */
  isSection: boolean;
  /** It has a "Severity: High" line. */
  hasField: boolean;
}

const MAX_BLOCK_LINES = 60;
const HORIZONTAL_RULE = /^\s*([-*_])\1{2,}\s*$/;
const LEGEND_TITLE =
  /^((severity|priority|rating) )?(legend|rubric|scale|key|definitions|levels)( used)?[:：]?$/i;
const NO_FINDINGS = new RegExp(
  String.raw`^\W*(?:0(?: (?:findings?|issues?))?|n/a|none(?: (?:found|identified|noted))?|` +
    String.raw`no (?:[\w-]+ ){0,2}(?:issues?|findings?|problems?)` +
    String.raw`(?: (?:were )?(?:found|identified|noted))?)\W*$`,
  "i",
);
/** What follows the label in "High: 2 findings" or "High: 2, Low: 1". */
const COUNT = /^\d+(?:(?: (?:findings?|issues?))?\W*$|\W+(?:critical|high|medium|low)\b)/i;
const FIELD = new RegExp(
  "^(?:(?<location>location|files?|where)|" +
    "(?<fix>(?:suggested |recommended )?fix|suggestion|recommendation)|" +
    String.raw`problem|issue|description|impact|harm|why|details?|lines?)\s?[:：]\s*(?<value>.*)`,
  "i",
);
const PATH = /(?<![\w./-])(?:(?:[\w.@-]+\/)+[\w.-]+\.\w+(?::\d+)?|[\w.-]+\.\w+:\d+)/;

/** Finds the findings in a Markdown review. When in doubt, a line counts as a finding. */
export function parseMarkdownFindings(markdown: string): MarkdownFinding[] {
  const blocks = splitBlocks(splitLines(markdown)).filter(
    ({ lines }) => lines[0] !== undefined && !NO_FINDINGS.test(lines[0]),
  );
  const isCount = ({ lines }: LabelledBlock) => COUNT.test(lines[0] ?? "");
  const described = new Set(blocks.flatMap((block) => (isCount(block) ? [] : block.severity)));
  // "High: 2" usually repeats findings from elsewhere. If none was read, the count must block.
  const isRedundant = (block: LabelledBlock) =>
    isCount(block) && (described.has(block.severity) || block.lines[0]?.startsWith("0"));
  return blocks.filter((block) => !isRedundant(block)).map(toFinding);
}

/** A horizontal rule becomes null. Fenced code is dropped, unless it wraps the whole review. */
function splitLines(markdown: string): (ReviewLine | null)[] {
  const unwrapped = /^```(?:markdown|md|text)?\r?\n([\s\S]*)\n```$/.exec(markdown.trim())?.[1];
  const rows = (unwrapped ?? markdown).split(/\r?\n/);
  const fences = rows.flatMap((row, index) => (/^\s*(?:```|~~~)[^`]*$/.test(row) ? index : []));
  // Only pairs count: a fence that is never closed must not hide the rest of the review.
  for (let index = 1; index < fences.length; index += 2)
    rows.fill("", fences[index - 1], (fences[index] ?? 0) + 1);
  return rows
    .filter((row) => row.trim() !== "")
    .map((row) => (HORIZONTAL_RULE.test(row) ? null : parseLine(row)));
}

function splitBlocks(lines: (ReviewLine | null)[]): LabelledBlock[] {
  const blocks: LabelledBlock[] = [];
  let block: LabelledBlock | undefined;
  /** Inside a legend that defines the severities: those it has defined so far. */
  let legend: Set<ReviewSeverity> | undefined;
  /** Unlabelled lines, which belong to the next "Severity: High" line if one follows. */
  let preceding: string[] = [];
  const begin = (
    severity: ReviewSeverity,
    text: string[],
    isSection: boolean,
    hasField = false,
  ) => {
    block = { severity, lines: text.filter(Boolean), isSection, hasField };
    blocks.push(block);
    preceding = [];
  };
  for (const line of lines) {
    const label = line?.label;
    const mayDefine = label?.rest && !label.isField;
    if (legend && mayDefine && !legend.has(label.severity) && !PATH.test(label.rest)) {
      legend.add(label.severity);
      continue;
    }
    legend = line && LEGEND_TITLE.test(line.text) ? new Set() : undefined;
    const section = block?.isSection ? block : undefined;
    if (label?.isField && section?.severity === label.severity && !section.hasField) {
      section.hasField = true;
    } else if (label) {
      const { severity, rest, isField } = label;
      begin(severity, [...(isField ? preceding.slice(-3) : []), rest], !rest && !isField, isField);
    } else if (line?.isHeading && section?.lines.length === 0) {
      section.lines.push(line.text);
    } else if (!line || line.isHeading || legend) {
      block = undefined;
      preceding = line && !/^(?:review )?(?:findings|issues)\b/i.test(line.text) ? [line.text] : [];
    } else if (section && line.isItem && ![line.text, ...section.lines].some(startsWithField)) {
      begin(section.severity, [line.text], true);
    } else if (block) {
      if (block.lines.length < MAX_BLOCK_LINES) block.lines.push(line.text);
    } else if (line.isItem || startsWithField(line.text)) preceding.push(line.text);
  }
  // A bare "Severity: High" is still a finding.
  for (const { lines: text, hasField } of blocks)
    if (hasField && text.length === 0) text.push("(no description)");
  return blocks;
}

function startsWithField(text: string): boolean {
  return FIELD.test(text);
}

function toFinding({ severity, lines }: LabelledBlock): MarkdownFinding {
  const parts = { problem: [] as string[], location: [] as string[], fix: [] as string[] };
  let part = parts.problem;
  for (const line of lines) {
    const field = FIELD.exec(line)?.groups;
    if (field) part = field.location ? parts.location : field.fix ? parts.fix : parts.problem;
    else if (part === parts.location && part.length > 0) part = parts.problem;
    const text = field?.value ?? line;
    if (text) part.push(text);
  }
  const problem = parts.problem.join(" ") || lines.join(" ");
  const location = parts.location[0]?.replaceAll("`", "") ?? PATH.exec(problem)?.[0];
  return { severity, problem, location, fix: parts.fix.join(" ") || undefined };
}
