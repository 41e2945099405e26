import { normalizeId, REQUIREMENT_ID } from "./fields/values.ts";
import { blockText, isTableRule } from "./markdown/block-text.ts";
import type { Block } from "./markdown/blocks.ts";
import { plainText } from "./markdown/inline.ts";
import { headingText } from "./outline.ts";
import { type Problems, quoted } from "./problems.ts";

export type SpecSection = "goal" | "requirements" | "acceptance";

/** A requirement or an acceptance check: a line that starts with an id, and the text under it. */
export interface SpecEntry {
  id: string;
  text: string;
  line: number;
  section: SpecSection | undefined;
}

const ID = REQUIREMENT_ID.replace("R", "[RA]").replace("\\b", "(?![a-z\\d])");
const STARTS_ENTRY = new RegExp(
  String.raw`^[^\p{L}\p{N}(]{0,8}${ID}[*_\x60\]]*(?:\s*[:：)(（[|–—]|\.(?!\d)|\s+-|-\s)`,
  "iu",
);
const STARTS_WITH_ID = new RegExp(String.raw`^[^\p{L}\p{N}]{0,8}(${ID})[\x60\]]?(.*)$`, "iu");
const BEFORE_ENTRY = / (?=[*_]*(?:R[\d.]+|A[\d.]+ \([^()]*\))[*_]*:)/;
const NEARLY_AN_ID =
  /^\W{0,4}(?:R|A|AC|REQ|N?FR|Requirement|Check)[ _.#-]{0,2}\d[\w.]*[*_]*\s*[:：(–—-]/i;
const LABEL_OR_NOTE = /[:：][*_]*$|^[*_]{2}[^*_]+[*_]{2}$|^\W*note\b/i;
export const EXAMPLES = {
  R: '"- R1: <what must be true>"',
  A: '"- A1 (R1): <how to see that it is>"',
};

function sectionOf(heading: string): SpecSection | undefined {
  if (/^goals?\b/i.test(heading)) return "goal";
  if (/^acceptance\b/i.test(heading)) return "acceptance";
  return /^(?:(?:non-?)?functional )?requirements?\b/i.test(heading) ? "requirements" : undefined;
}

type SectionBlock = Block & { section: SpecSection | undefined };

/** Tags each block with its section, which runs to the next heading of the same level or above. */
export function tagSections(blocks: Block[]): SectionBlock[] {
  const open: { depth: number; section: SpecSection | undefined }[] = [];
  return blocks.map((block) => {
    if (block.kind === "heading") {
      while ((open.at(-1)?.depth ?? 0) >= block.depth) open.pop();
      open.push({
        depth: block.depth,
        section: sectionOf(headingText(block)) ?? open.at(-1)?.section,
      });
    }
    return { ...block, section: open.at(-1)?.section };
  });
}

/** Splits a block into table rows, and at each line that starts with an id. */
function splitAtIds(block: SectionBlock): SectionBlock[] {
  if (block.kind !== "text") return [block];
  const pieces: SectionBlock[] = [];
  // A formatter may have joined several entries into one line.
  const isJoined = !block.item && STARTS_ENTRY.test(block.raw) && !block.raw.startsWith("|");
  const rows = block.raw
    .split("\n")
    .flatMap((row, index) =>
      (isJoined ? row.split(BEFORE_ENTRY) : [row]).map((text) => [index, text] as const),
    );
  for (const [index, row] of rows) {
    if (isTableRule(row)) continue;
    const last = pieces.at(-1);
    const isRow = row.startsWith("|");
    const raw = isRow ? row.replace(/^\||\|$/g, "").trim() : row;
    const inBrackets = last !== undefined && last.raw.lastIndexOf("(") > last.raw.lastIndexOf(")");
    // A wrapped sentence can also put "R1." or "R1 (the limit)" at the start of a line.
    const opens =
      STARTS_ENTRY.test(raw) &&
      !inBrackets &&
      (!block.item || /^\S+(?: \([^()]*\))?[*_]*[:：]/.test(raw));
    if (last && !isRow && !opens && !(NEARLY_AN_ID.test(raw) && !block.item && !inBrackets))
      last.raw += `\n${raw}`;
    else pieces.push({ ...block, raw, line: block.line + index });
  }
  return pieces;
}

function findEntries(tagged: SectionBlock[], problems: Problems): SpecEntry[] {
  const entries: SpecEntry[] = [];
  let owner: { entry: SpecEntry; block: Block } | undefined;
  for (const block of tagged.flatMap(splitAtIds)) {
    const { kind, raw, line, section, item, depth } = block;
    const expectsEntries = section === "requirements" || section === "acceptance";
    const opens =
      kind !== "code" &&
      (STARTS_ENTRY.test(raw) || (expectsEntries && (item || kind === "heading")));
    const [, id, text = ""] = (opens && STARTS_WITH_ID.exec(plainText(raw))) || [];
    if (id) {
      owner = { entry: { id: normalizeId(id), text, line, section }, block };
      entries.push(owner.entry);
      continue;
    }
    const isUnder =
      owner &&
      kind !== "heading" &&
      (owner.block.kind === "heading" ||
        depth > owner.block.depth ||
        (depth > 0 && depth === owner.block.depth && !item));
    const isNearMiss = expectsEntries && kind !== "code" && NEARLY_AN_ID.test(raw);
    if (owner && isUnder && !isNearMiss) {
      owner.entry.text += ` ${blockText(block)}`;
      continue;
    }
    owner = undefined;
    if (isNearMiss || (expectsEntries && item && depth === 1 && !LABEL_OR_NOTE.test(raw))) {
      const [what, example] =
        section === "requirements" ? ["requirement", EXAMPLES.R] : ["check", EXAMPLES.A];
      problems.error(
        line,
        `${quoted(raw)} is not read as a ${what}; ` +
          `write it as ${example}, or move it to another section`,
      );
    }
  }
  return entries;
}

/** Outside its own section, an id either refers to a defined entry or is misplaced. */
function uniqueEntries(entries: SpecEntry[], problems: Problems): SpecEntry[] {
  const isInOwnSection = ({ id, section }: SpecEntry) =>
    section === (id.startsWith("R") ? "requirements" : "acceptance");
  const byId = new Map<string, SpecEntry>();
  for (const entry of entries.filter(isInOwnSection)) {
    const first = byId.get(entry.id);
    if (first)
      problems.error(
        entry.line,
        `${entry.id} is already on line ${first.line}; give this one its own id`,
      );
    else byId.set(entry.id, entry);
  }
  for (const { id, line, section, text } of entries.filter((entry) => !byId.has(entry.id))) {
    // "A1: yes" in a list of open questions is an answer, not a check.
    if (id.startsWith("A") && section !== "requirements" && !/^\s*[([]\s*R/i.test(text)) continue;
    const heading = id.startsWith("R") ? "Requirements" : "Acceptance";
    problems.error(
      line,
      `${id} is not under "## ${heading}", so it would be ignored; move it there, or remove its id`,
    );
  }
  return [...byId.values()];
}

/** The requirements and checks, each once. */
export function readEntries(tagged: SectionBlock[], problems: Problems): SpecEntry[] {
  return uniqueEntries(findEntries(tagged, problems), problems);
}
