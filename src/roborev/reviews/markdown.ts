import { type Line, readLine, type Severity } from "./labels.ts";

/** A finding in the reviewer's own words. */
export interface Stated {
  severity: Severity;
  problem: string;
  location?: string;
  fix?: string;
}

interface Block {
  severity: Severity;
  lines: string[];
  /** It began with nothing but a severity, so each list item below is a finding of its own. */
  isSection: boolean;
  hasField: boolean;
}

const MAX_LINES = 60;
const RULE = /^\s*([-*_])\1{2,}\s*$/;
const LEGEND =
  /^(?:(?:severity|priority|rating) )?(?:legend|rubric|scale|key|definitions|levels)(?: used)?[:：]?$/i;
const NOTHING =
  /^\W*(?:0(?: (?:findings?|issues?))?|n\/a|none(?: (?:found|identified|noted))?|no (?:[\w-]+ ){0,2}(?:issues?|findings?|problems?)(?: (?:were )?(?:found|identified|noted))?)\W*$/i;
const COUNT = /^\d+(?: (?:findings?|issues?))?\W*$/i;
const TALLY = /^\d+\W+(?:critical|high|medium|low)\b/i;
const FIELD =
  /^(?:(?<location>location|files?|where)|(?<fix>(?:suggested |recommended )?fix|suggestion|recommendation)|problem|issue|description|impact|harm|why|details?|lines?)\s?[:：]\s*(?<value>.*)/i;
const PATH = /(?<![\w./-])(?:(?:[\w.@-]+\/)+[\w.-]+\.\w+(?::\d+)?|[\w.-]+\.\w+:\d+)/;

/** The findings of a review written as Markdown. Where a line may be one, it is taken for one. */
export function findingsIn(markdown: string): Stated[] {
  const found = blocksOf(linesOf(markdown)).filter(
    ({ lines }) => lines[0] !== undefined && !NOTHING.test(lines[0]),
  );
  const isCount = ({ lines: [first = ""] }: Block) => COUNT.test(first) || TALLY.test(first);
  const told = new Set(found.filter((block) => !isCount(block)).map(({ severity }) => severity));
  // "High: 2" repeats findings that stand elsewhere. If none could be read there, the count is all that is known.
  const isTold = (block: Block) =>
    isCount(block) && (told.has(block.severity) || block.lines[0]?.startsWith("0"));
  return found.filter((block) => !isTold(block)).map(stated);
}

/** Null for a rule. Code between fences is quoted, unless the whole review stands in one. */
function linesOf(markdown: string): (Line | null)[] {
  const whole = /^```(?:markdown|md|text)?\r?\n([\s\S]*)\n```$/.exec(markdown.trim())?.[1];
  const rows = (whole ?? markdown).split(/\r?\n/);
  const fences = rows.flatMap((row, index) => (/^\s*(?:```|~~~)[^`]*$/.test(row) ? index : []));
  // A fence that is never closed must not hide what follows it.
  for (let index = 1; index < fences.length; index += 2)
    rows.fill("", fences[index - 1], (fences[index] ?? 0) + 1);
  return rows
    .filter((row) => row.trim() !== "")
    .map((row) => (RULE.test(row) ? null : readLine(row)));
}

function blocksOf(lines: (Line | null)[]): Block[] {
  const blocks: Block[] = [];
  let block: Block | undefined;
  let section: Severity | undefined;
  let legend: Set<Severity> | undefined;
  let lead: string[] = [];
  const begin = (severity: Severity, first: string[], isSection: boolean, hasField = false) => {
    block = { severity, lines: first.filter(Boolean), isSection, hasField };
    blocks.push(block);
    lead = [];
  };
  for (const line of lines) {
    const label = line?.label;
    if (
      legend &&
      label?.rest &&
      !label.isField &&
      !legend.has(label.severity) &&
      !PATH.test(label.rest)
    ) {
      legend.add(label.severity);
      continue;
    }
    legend = line && LEGEND.test(line.text) ? new Set() : undefined;
    if (
      label?.isField &&
      block?.severity === label.severity &&
      block.isSection &&
      !block.hasField
    ) {
      block.hasField = true;
    } else if (label) {
      const isSection = label.rest === "" && !label.isField;
      begin(
        label.severity,
        [...(label.isField ? lead.slice(-3) : []), label.rest],
        isSection,
        label.isField,
      );
      section = isSection ? label.severity : undefined;
    } else if (line?.isHeading && section && block?.lines.length === 0) {
      block.lines.push(line.text);
    } else if (!line || line.isHeading || legend) {
      [block, section] = [undefined, undefined];
      lead = line && !/^(?:review )?(?:findings|issues)\b/i.test(line.text) ? [line.text] : [];
    } else if (
      section &&
      line.isItem &&
      !FIELD.test(line.text) &&
      !block?.lines.some((text) => FIELD.test(text))
    ) {
      begin(section, [line.text], true);
    } else if (block) {
      if (block.lines.length < MAX_LINES) block.lines.push(line.text);
    } else if (line.isItem || FIELD.test(line.text)) lead.push(line.text);
  }
  // A bare "Severity: High" is a finding, though it says no more.
  for (const { lines: text, hasField } of blocks)
    if (hasField && text.length === 0) text.push("(no description)");
  return blocks;
}

function stated({ severity, lines }: Block): Stated {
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
