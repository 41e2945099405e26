import type { Spec } from "../model/plan.ts";
import { isPlausibleValue } from "./fields/labels.ts";
import { splitFields } from "./fields/split.ts";
import { readCovers, readStatus } from "./fields/values.ts";
import { readDocumentField } from "./header.ts";
import { blockText } from "./markdown/block-text.ts";
import type { Block } from "./markdown/blocks.ts";
import { plainText } from "./markdown/inline.ts";
import { findTitle } from "./outline.ts";
import type { Problems } from "./problems.ts";
import {
  EXAMPLES,
  readEntries,
  type SpecEntry,
  type SpecSection,
  tagSections,
} from "./spec-entries.ts";

const SEPARATOR = /^\s*(?:[:：.)|–—]|-+(?= ))?\s*/;

export function readSpec(
  path: string,
  blocks: Block[],
  problems: Problems,
): { spec: Spec; approved: boolean } {
  const title = findTitle(blocks, (text) =>
    /^(?:goals?|requirements?|acceptance(?: \w+)?)$/i.test(text),
  );
  if (!title) problems.error(1, 'the spec has no title; start it with "# <title>"');
  const tagged = tagSections(blocks.filter((block) => block !== title));
  const headingLine = (section: SpecSection) =>
    tagged.find((block) => block.section === section)?.line ?? 1;

  const goal = tagged
    .filter((block) => block.section === "goal" && block.kind !== "heading")
    .map(blockText)
    .join("\n")
    .trim();
  if (!goal)
    problems.error(headingLine("goal"), 'the spec has no goal; say under "## Goal" what it is for');

  const entries = readEntries(tagged, problems);
  const requirements = entries.filter((entry) => entry.id.startsWith("R"));
  const known = new Set(requirements.map(({ id }) => id));
  const checks = entries
    .filter((entry) => entry.id.startsWith("A"))
    .map((entry) => readCheck(entry, known, problems));
  if (requirements.length === 0) {
    problems.error(
      headingLine("requirements"),
      `the spec has no requirement; add ${EXAMPLES.R} under "## Requirements"`,
    );
  }
  if (checks.length === 0) {
    problems.error(
      headingLine("acceptance"),
      `the spec has no acceptance check; add ${EXAMPLES.A} under "## Acceptance"`,
    );
  }
  const checked = new Set(checks.flatMap((check) => check.covers));
  const spec: Spec = { path, title: plainText(title?.raw ?? ""), goal, requirements: [], checks };
  for (const { id, text: typed, line } of requirements) {
    const text = typed
      .replace(/^\s*(?:\([^()]*\)|\[[^[\]]*\])(?=\s*[:：.–—-])/, "")
      .replace(SEPARATOR, "");
    if (!text) problems.error(line, `${id} has no text; say what must be true`);
    if (!checked.has(id))
      problems.error(
        line,
        `${id} has no acceptance check; add "- A<number> (${id}): <how to see it>"`,
      );
    spec.requirements.push({ id, text });
  }
  return { spec, approved: isApproved(blocks, problems) };
}

function isApproved(blocks: Block[], problems: Problems): boolean {
  const parts = blocks
    .flatMap((block) => splitFields(block, ["Status"]))
    .filter((part) => part.key);
  // Later in a spec, "Status: 404" is more likely about the product than about the document.
  const stated = parts.filter((part, index) => index === 0 || isPlausibleValue("Status", part.raw));
  const readable = stated.filter(({ raw, line }) => {
    const read = readStatus(raw);
    if ("error" in read) problems.warn(line, read.error);
    return !("error" in read);
  });
  return (
    readDocumentField(readable, "Status", readStatus, problems)?.value === "approved" &&
    readable.length === stated.length
  );
}

function readCheck(
  { id, text: typed, line }: SpecEntry,
  known: Set<string>,
  problems: Problems,
): Spec["checks"][number] {
  const [, bracketed, cell, rest = ""] =
    /^[\s:|]*(?:[(（[]([^()（）[\]]*)[)）\]]|([^|]*)(?=\|))(.*)$/s.exec(typed) ?? [];
  const read = readCovers((bracketed ?? cell ?? "").replace(/^covers:? /i, ""), known);
  const covers = "error" in read ? [] : read.value;
  const text = rest.replace(SEPARATOR, "");
  const unknown = covers.filter((requirement) => !known.has(requirement));
  if ("error" in read && bracketed) problems.error(line, `in ${id}, ${read.error}`);
  else if (covers.length === 0)
    problems.error(line, `${id} names no requirement; write "- ${id} (R1): <how to see it>"`);
  else if (!text)
    problems.error(line, `${id} has no text; say how to see that ${covers.join(", ")} is met`);
  if (unknown.length > 0)
    problems.error(
      line,
      `${id} names ${unknown.join(", ")}, which the spec does not have; ` +
        "fix the id, or add the requirement",
    );
  return { id, covers, text };
}
