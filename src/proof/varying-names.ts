// A test's name may contain a date, a platform or a random value, and so differ from the name in
// the ledger. Such a test is given its recorded name, so that everything else can compare names.

import type { Reading } from "../model/run.ts";
import { ownTestsOf, type Target } from "./request.ts";

const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
const VARYING = new RegExp(
  [
    String.raw`\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?:\d\d[\d:.]*|\d{8,}`,
    String.raw`\b\d\d?(?:st|nd|rd|th)? ${MONTH}|\b${MONTH} \d\d?\b`,
    String.raw`\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b`,
    "(?<![a-z])(?:linux|darwin|macos|win32|windows|x64|x86_64|amd64|arm64|aarch64)(?![a-z])",
  ].join("|"),
  "gi",
);

const shapeOf = (name: string): string => name.replace(VARYING, "*");

/** From 0 to 1: how much of the shorter name is a start or an end that the two have in common. */
function likeness(a: string, b: string): number {
  if (shapeOf(a) === shapeOf(b)) return 1;
  const length = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < length && a[start] === b[start]) start++;
  while (start + end < length && a.at(-1 - end) === b.at(-1 - end)) end++;
  return (start + end) / (length + 1);
}

/** For each name in a run that stands for a recorded one, that recorded name. */
function pairUp(recorded: string[], candidates: string[], least: number): Map<string, string> {
  const pairs = new Map<string, string>();
  for (const name of recorded) {
    const [best] = candidates
      .filter((candidate) => !pairs.has(candidate))
      .map((candidate) => ({ candidate, score: likeness(name, candidate) }))
      .sort((a, b) => b.score - a.score);
    if (best && best.score >= least) pairs.set(best.candidate, name);
  }
  return pairs;
}

function renamed(reading: Reading, pairs: Map<string, string>): Reading {
  const rename = (name: string) => pairs.get(name) ?? name;
  const failed = reading.failed.map((test) => ({ ...test, name: rename(test.name) }));
  return { ...reading, failed, passed: reading.passed.map(rename) };
}

export class VaryingNames {
  private readonly targets: Target[];
  private readonly recorded: ReadonlySet<string>;
  /** By command: the names that varied in its control run, and the names that did not. */
  private readonly learned = new Map<string, { varying: string[]; steady: Set<string> }>();

  constructor(targets: Target[], recorded: ReadonlySet<string>) {
    this.targets = targets;
    this.recorded = recorded;
  }

  /** `read` gives a run's reading, with all of its passing tests or only the recorded ones. */
  resolve(command: string, isControl: boolean, read: (all: boolean) => Reading): Reading {
    const known = isControl ? undefined : this.learned.get(command);
    const reading = read(known !== undefined);
    const failed = reading.failed.map(({ name }) => name);
    const present = new Set([...failed, ...reading.passed, ...reading.skipped]);
    const isNew = (name: string) => !this.recorded.has(name) && !known?.steady.has(name);
    if (known) {
      const absent = known.varying.filter((name) => !present.has(name));
      return renamed(reading, pairUp(absent, [...present].filter(isNew), 0.5));
    }
    // In a file that was edited, a missing name may well be a deleted test.
    const unchanged = this.targets
      .filter((target) => target.command === command)
      .map(ownTestsOf)
      .filter(({ areUnchanged }) => areUnchanged);
    const absent = [...new Set(unchanged.flatMap(({ names }) => names))].filter(
      (name) => !present.has(name),
    );
    // Where passing tests are not named, only a name that plainly varies is taken for another.
    if (!reading.namesEveryPass) return renamed(reading, pairUp(absent, failed.filter(isNew), 1));
    const ranAsMany = unchanged.every((own) => (reading.counts?.passed ?? 0) >= own.passedThen);
    if (!isControl || absent.length === 0 || !ranAsMany) return reading;
    const whole = read(true);
    const pairs = pairUp(absent, whole.passed.filter(isNew), 0.5);
    const steady = new Set(whole.passed.filter((name) => !pairs.has(name)));
    if (pairs.size > 0) this.learned.set(command, { varying: [...pairs.values()], steady });
    return renamed(whole, pairs);
  }
}
