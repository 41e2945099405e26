import { distance } from "fastest-levenshtein";

export const HEADER_KEYS = ["Status", "Spec", "Test command"] as const;
export const TASK_KEYS = [
  "Covers",
  "Verify",
  "Done when",
  "Risk",
  "Test-first",
  "Depends",
  "Files",
] as const;
export type FieldName = (typeof HEADER_KEYS)[number] | (typeof TASK_KEYS)[number];

interface Spelling {
  /** Labels that always mean this field, in lower case and without spaces. */
  names: string[];
  /** Labels that can also start a sentence. They count only before a value that fits `shape`. */
  synonyms: string[];
  shape: RegExp;
}

const COMMAND = /^`[^`]+`\s*$/;
const SPELLINGS: Record<FieldName, Spelling> = {
  Status: { names: ["status"], synonyms: [], shape: /^(?:draft|approved)\b/i },
  Spec: { names: ["spec"], synonyms: ["specification", "specs"], shape: /^\S+\.md\W*$|^\[.*\]\(/i },
  "Test command": { names: ["testcommand", "testcmd"], synonyms: ["testcommands"], shape: /^\S/ },
  Covers: { names: ["covers"], synonyms: [], shape: /^(?:R\d|none\b)/i },
  Verify: { names: ["verify", "verifycommand"], synonyms: [], shape: COMMAND },
  "Done when": { names: ["donewhen"], synonyms: [], shape: /^\S/ },
  Risk: {
    names: ["risk", "risklevel"],
    synonyms: ["risks"],
    shape: /^(?:low|normal|medium|high)(?:\W*$|\s*[(,;.–—]| - )/i,
  },
  "Test-first": { names: ["testfirst", "testsfirst"], synonyms: ["tdd"], shape: /^(?:yes|no)\b/i },
  Depends: {
    names: ["depends", "dependson", "dependsupon"],
    synonyms: [
      "dependencies",
      "dependency",
      "deps",
      "requires",
      "needs",
      "after",
      "blockedby",
      "prerequisites",
    ],
    shape: /^(?:tasks? ?(?:#?\d+|one|two|three)\b|[#t]?\d+(?:[\s,&#t\d–-]|and)*(?:\.?$|\())/i,
  },
  Files: {
    names: ["files"],
    synonyms: ["file", "filestouched", "fileschanged"],
    shape: /^$|^[^\s,]*[./]\w/,
  },
};
const NOT_TYPOS = new Set(["fixes", "fails", "fills", "filed", "flies", "verified", "covered"]);

function lettersOnly(label: string): string {
  return label.toLowerCase().replace(/[^\p{L}]/gu, "");
}

export function isPlausibleValue(key: FieldName, value: string): boolean {
  return SPELLINGS[key].shape.test(
    value.replace(/^[\s*_]+|[*_]/g, "").replace(/^`(\w+)`/, key === "Verify" ? "$&" : "$1"),
  );
}

/** The field that a label names. `value` is the rest of its line. */
export function keyOf(
  label: string,
  value: string,
  keys: readonly FieldName[],
): FieldName | undefined {
  const name = lettersOnly(label);
  return keys.find(
    (key) =>
      SPELLINGS[key].names.includes(name) ||
      (SPELLINGS[key].synonyms.includes(name) && isPlausibleValue(key, value)),
  );
}

/**
 * The field that an unknown label was probably meant to be: two of its letters are swapped, or it
 * is a near miss and is followed by a plausible value.
 */
export function misspeltKey(
  label: string,
  value: string,
  keys: readonly FieldName[],
): FieldName | undefined {
  const name = lettersOnly(label);
  if (NOT_TYPOS.has(name)) return undefined;
  const sorted = (word: string) => [...word].sort().join("");
  const firstWord = lettersOnly(label.split(" ", 1)[0] ?? "");
  const isMeant = (key: FieldName, right: string) => {
    if (key === "Risk" && firstWord === right) return isPlausibleValue(key, value);
    if (Math.abs(right.length - name.length) > 2) return false;
    const edits = distance(name, right);
    if (edits === 2 && sorted(name) === sorted(right)) return true;
    return (
      name[0] === right[0] && edits <= (right.length > 6 ? 2 : 1) && isPlausibleValue(key, value)
    );
  };
  return keys.find((key) => SPELLINGS[key].names.some((right) => isMeant(key, right)));
}
