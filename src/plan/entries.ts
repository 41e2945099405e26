import { plain } from "./inline.ts";
import type { Block } from "./markdown.ts";
import { isTableRule, noteOf } from "./notes.ts";
import { headingText } from "./outline.ts";
import { type Problems, quoted } from "./problems.ts";
import { normalId, REQUIREMENT_ID } from "./values.ts";

export type Section = "goal" | "requirements" | "acceptance";

/** A line that starts with an id, and all the text that belongs to it. */
export interface Entry {
  id: string;
  text: string;
  line: number;
  section: Section | undefined;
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
export const EXAMPLES = {
  R: '"- R1: <what must be true>"',
  A: '"- A1 (R1): <how to see that it is>"',
};

function sectionOf(heading: string): Section | undefined {
  if (/^goals?\b/i.test(heading)) return "goal";
  if (/^acceptance\b/i.test(heading)) return "acceptance";
  return /^(?:(?:non-?)?functional )?requirements?\b/i.test(heading) ? "requirements" : undefined;
}

type Placed = Block & { section: Section | undefined };

/** A section runs to the next heading of its level or above, so it may have subheadings. */
export function placeInSections(blocks: Block[]): Placed[] {
  const open: { depth: number; section: Section | undefined }[] = [];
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

/** Each row of a table, and each line of a paragraph that starts with an id, stands alone. */
function splitAtIds(block: Placed): Placed[] {
  if (block.kind !== "text") return [block];
  const pieces: Placed[] = [];
  // A formatter joins the lines of a paragraph, and with them its entries.
  const isRun = !block.item && STARTS_ENTRY.test(block.raw) && !block.raw.startsWith("|");
  const rows = block.raw
    .split("\n")
    .flatMap((row, index) =>
      (isRun ? row.split(BEFORE_ENTRY) : [row]).map((text) => [index, text] as const),
    );
  for (const [index, row] of rows) {
    if (isTableRule(row)) continue;
    const last = pieces.at(-1);
    const isRow = row.startsWith("|");
    const raw = isRow ? row.replace(/^\||\|$/g, "").trim() : row;
    const inBrackets = last !== undefined && last.raw.lastIndexOf("(") > last.raw.lastIndexOf(")");
    // A wrapped sentence may well have "R1." or "R1 (the limit)" at the start of a line.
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

function findEntries(placed: Placed[], problems: Problems): Entry[] {
  const entries: Entry[] = [];
  let owner: { entry: Entry; block: Block } | undefined;
  for (const block of placed.flatMap(splitAtIds)) {
    const { kind, raw, line, section, item, depth } = block;
    const listed = section === "requirements" || section === "acceptance";
    const opens =
      kind !== "code" && (STARTS_ENTRY.test(raw) || (listed && (item || kind === "heading")));
    const [, id, text = ""] = (opens && STARTS_WITH_ID.exec(plain(raw))) || [];
    if (id) {
      owner = { entry: { id: normalId(id), text, line, section }, block };
      entries.push(owner.entry);
      continue;
    }
    const isUnder =
      owner &&
      kind !== "heading" &&
      (owner.block.kind === "heading" ||
        depth > owner.block.depth ||
        (depth > 0 && depth === owner.block.depth && !item));
    const isNearMiss = listed && kind !== "code" && NEARLY_AN_ID.test(raw);
    if (owner && isUnder && !isNearMiss) {
      owner.entry.text += ` ${noteOf(block)}`;
      continue;
    }
    owner = undefined;
    if (
      isNearMiss ||
      (listed && item && depth === 1 && !/[:：][*_]*$|^[*_]{2}[^*_]+[*_]{2}$|^\W*note\b/i.test(raw))
    ) {
      const [what, example] =
        section === "requirements" ? ["requirement", EXAMPLES.R] : ["check", EXAMPLES.A];
      problems.error(
        line,
        `${quoted(raw)} is not read as a ${what}; write it as ${example}, or move it to another section`,
      );
    }
  }
  return entries;
}

/** Outside its own section, an entry is a remark on one that is defined, or else it is misplaced. */
function uniqueEntries(entries: Entry[], problems: Problems): Entry[] {
  const isHome = ({ id, section }: Entry) =>
    section === (id.startsWith("R") ? "requirements" : "acceptance");
  const byId = new Map<string, Entry>();
  for (const entry of entries.filter(isHome)) {
    const first = byId.get(entry.id);
    if (first)
      problems.error(
        entry.line,
        `${entry.id} is already on line ${first.line}; give this one its own id`,
      );
    else byId.set(entry.id, entry);
  }
  for (const { id, line, section, text } of entries.filter((entry) => !byId.has(entry.id))) {
    // "A1: yes" under open questions is an answer.
    if (id.startsWith("A") && section !== "requirements" && !/^\s*[([]\s*R/i.test(text)) continue;
    const home = id.startsWith("R") ? "Requirements" : "Acceptance";
    problems.error(
      line,
      `${id} is not under "## ${home}", so it would be ignored; move it there, or take its id away`,
    );
  }
  return [...byId.values()];
}

/** The requirements and checks, each once. */
export function readEntries(placed: Placed[], problems: Problems): Entry[] {
  return uniqueEntries(findEntries(placed, problems), problems);
}
