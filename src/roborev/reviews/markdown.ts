import type { RoborevFinding } from "../../model/roborev.ts";
import { PLACE, type ReviewLine } from "./labels.ts";
import { type Passage, splitPassages } from "./passages.ts";
import { isAlarming, looksLikeFinding, type Position, type Surroundings } from "./unlabelled.ts";

type Severity = RoborevFinding["severity"];

interface MarkdownFinding {
  severity: Severity;
  problem: string;
  location?: string;
  fix?: string;
}

interface Block {
  severity: Severity;
  lines: ReviewLine[];
  /** Where it stands, if it has no label and only looks like a finding. */
  position?: Position;
}

const MAX_BLOCK_LINES = 60;
const NO_FINDINGS = new RegExp(
  String.raw`^\W*(?:0(?: (?:findings?|issues?))?|n/a|no|none(?: (?:found|identified|noted))?|` +
    String.raw`no (?:[\w-]+ ){0,2}(?:issues?|findings?|problems?|blockers?|concerns?)` +
    String.raw`(?: (?:were )?(?:found|identified|noted))?)\W*$`,
  "i",
);
/** What follows the label in "High: 2 findings" or "High: 2, Low: 1". */
const COUNT = /^\d+(?:(?: (?:findings?|issues?))?\W*$|\W+(?:critical|high|medium|low)\b)/i;
const FINDINGS_TITLE =
  /^(?:\w+ )?(?:findings?|issues|problems|bugs|concerns|security)(?: found)?(?: \(\d+\))?:?$/i;
const SUMMARY_TITLE = new RegExp(
  "^(?:\\w+ )?(?:summary|overview|strengths|positives?|assessment|conclusion|verdict|" +
    "verification|verified|recommendations|(?<!(?:required|requested|needed) )changes|testing|" +
    "tests|notes|residual risks?|scope|context|what(?:'s| is| looks| was| i| this| the) [\\w ]+)" +
    "(?: of [\\w ]+| notes| observations| aspects| coverage| made)?(?:[:：]|$)",
  "i",
);
const REVIEW_TITLE = /^(?:\w+ ){0,2}review\b/i;

/**
 * Finds the findings in a Markdown review. Text that looks like one and has no severity that sp
 * knows gets the severity "unknown". `hasFailed` is roborev's verdict, which lowers the bar.
 */
export function parseMarkdownFindings(markdown: string, hasFailed = false): MarkdownFinding[] {
  const isLabel = ({ label, text, headingLevel }: ReviewLine) =>
    !label?.isVague || hasFailed || headingLevel > 0 || /:\d/.test(PLACE.exec(text)?.[0] ?? "");
  const blocks = readBlocks(withTrailingLabels(splitPassages(markdown, isLabel)), hasFailed).filter(
    (block) => !NO_FINDINGS.test(textsOf(block.lines)[0] ?? "(no description)"),
  );
  const countIn = ({ lines }: Block) => COUNT.exec(textsOf(lines)[0] ?? "")?.[0];
  const described = new Set(blocks.flatMap((block) => (countIn(block) ? [] : block.severity)));
  const hasGraveLabel = blocks.some((block) => isGrave(block.severity) && !block.position);
  const isRepeated = (block: Block) => {
    const count = countIn(block);
    // "High: 2" usually repeats findings from elsewhere. If none was read, the count must block.
    if (count) return described.has(block.severity) || count.startsWith("0");
    // So does a summary that says not to merge.
    const isSummary = block.position === "prose" || block.position === "summary";
    const hasPlace = block.lines.some(({ text }) => PLACE.test(text));
    return isSummary && !hasPlace && hasGraveLabel;
  };
  return blocks
    .filter((block) => !isRepeated(block))
    .map(toFinding)
    .map((one) => ({ ...one, problem: one.problem || one.fix || "(no description)" }));
}

/** A "Severity: Low" line that describes nothing itself belongs to the text above it. */
function withTrailingLabels(passages: Passage[]): Passage[] {
  const joined: Passage[] = [];
  for (const passage of passages) {
    const last = joined.at(-1);
    const isBare = passage.label?.isField && !toFinding({ ...passage, severity: "low" }).problem;
    if (isBare && last && !last.label && !passage.isAfterRule) {
      last.lines.push(...passage.lines);
      last.label = passage.label;
    } else joined.push(passage);
  }
  return joined;
}

function readBlocks(passages: Passage[], hasFailed: boolean): Block[] {
  const blocks: Block[] = [];
  let position: Position = "prose";
  /** Whether some text has introduced the list that may come next. */
  let isIntroduced = false;
  /** Under a bare severity such as "## High", each item or subheading is a finding. */
  let section: { severity: Severity; level: number } | undefined;
  /** The finding that the next passage may go on with. */
  let last: Block | undefined;
  for (const { first, label, isAfterRule, ...passage } of passages) {
    const level = first.headingLevel;
    const isTitle = !first.label && FINDINGS_TITLE.test(first.text);
    const isSummary = !first.label && SUMMARY_TITLE.test(first.text);
    const lines = isTitle || (isSummary && level > 0) ? passage.lines.slice(1) : passage.lines;
    if (isTitle || isSummary || (level > 0 && level <= (section?.level ?? 0))) section = undefined;
    if (isTitle || isSummary || isAfterRule || level > 0) last = undefined;
    if (isTitle || isSummary) position = isTitle ? "findings" : "summary";
    else if (level > 0) position = REVIEW_TITLE.test(first.text) ? "prose" : "findings";

    const isListed = first.isItem || first.field || level > 0 || (first.isTagged && !isAfterRule);
    const severity = label?.severity ?? (isListed ? section?.severity : undefined);
    if (severity) {
      if (first.label && !first.label.rest && !first.label.isField)
        section = { severity, level: level || 7 };
      else if (label && label.severity !== section?.severity) section = undefined;
      // Only a label on the same line outweighs what a title says.
      const isOutranked = !isGrave(severity) && !first.label && !first.field;
      if (isOutranked && !isTitle && isAlarming([first], hasFailed))
        blocks.push({ severity: "unknown", lines: [first], position: "findings" });
      const isEmpty = textsOf(lines).length === 0 && !lines.some((one) => one.label?.isField);
      last = isEmpty ? undefined : { severity, lines: [...lines] };
      if (last) blocks.push(last);
      position = "findings";
    } else if (lines.length > 0) {
      // An item is the next in a list, unless the finding above it is a section of its own.
      const title = last?.lines[0];
      const isTitled = title && (title.headingLevel > 0 || (!title.isItem && !!title.label?.rest));
      const goesOn = last && !first.field && (!first.isItem || (title?.headingLevel ?? 0) > 0);
      const startsList = position === "prose" && first.isItem && !isIntroduced;
      const usual = goesOn ? "prose" : startsList ? "findings" : position;
      const around: Surroundings = {
        position: goesOn && isTitled ? "after" : usual,
        lastLocation: last && toFinding(last).location,
        hasFailed,
      };
      isIntroduced ||= !first.isItem && level === 0;
      if (last && goesOn && (isGrave(last.severity) || !looksLikeFinding(lines, around))) {
        if (last.lines.length < MAX_BLOCK_LINES) last.lines.push(...lines);
      } else if (looksLikeFinding(lines, around)) {
        last = { severity: "unknown", lines: [...lines], position: around.position };
        blocks.push(last);
      }
    }
  }
  return blocks;
}

function isGrave(severity: Severity): boolean {
  return severity !== "medium" && severity !== "low";
}

function textsOf(lines: ReviewLine[]): string[] {
  return lines.map(({ label, text }) => label?.rest ?? text).filter(Boolean);
}

function toFinding({ severity, lines }: Block): MarkdownFinding {
  const parts = { problem: [] as string[], location: [] as string[], fix: [] as string[] };
  let part = parts.problem;
  for (const line of lines) {
    const field = line.label ? undefined : line.field;
    if (field) part = parts[field.key === "detail" ? "problem" : field.key];
    else if (part === parts.location && part.length > 0) part = parts.problem;
    const text = field?.value ?? line.label?.rest ?? line.text;
    if (text) part.push(text);
  }
  const problem = parts.problem.join(" ");
  const location = parts.location[0]?.replaceAll("`", "") ?? PLACE.exec(problem)?.[0];
  return { severity, problem, location, fix: parts.fix.join(" ") || undefined };
}
