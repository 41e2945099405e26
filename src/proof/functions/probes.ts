import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ASSIGNMENTS_FILE, HITS_FILE } from "../../languages/instrument.ts";

/** The name of code that ran outside any test, or where the running test cannot be told. */
export const NO_TEST = "";

/** Which tests reached which probes in one run. Tests have the names that the probes gave them. */
export class Hits {
  private readonly byProbe = new Map<number, Set<string>>();
  private readonly byWords: [words: string, test: string][];
  /** The test that reached a probe last, which in a run that hung is the one that hung. */
  readonly lastTest: string | undefined;

  constructor(lines: string[]) {
    const tests = new Set<string>();
    for (const line of lines) {
      const [id, test] = line.split("\t");
      if (test === undefined) continue;
      this.byProbe.set(Number(id), (this.byProbe.get(Number(id)) ?? new Set<string>()).add(test));
      tests.add(test);
      this.lastTest = test;
    }
    this.byWords = [...tests]
      .map((test): [string, string] => [wordsOf(test), test])
      .filter(([words]) => words.trim() !== "")
      .sort(([one], [other]) => other.length - one.length);
  }

  get isEmpty(): boolean {
    return this.byProbe.size === 0;
  }

  testsAt(probe: number): ReadonlySet<string> {
    return this.byProbe.get(probe) ?? new Set();
  }

  /**
   * The tests that a runner's name may stand for. A runner adds the file, the package or the
   * parameters, and has its own separators, so the longest run of the same words decides.
   */
  testsNamed(runnerName: string): string[] {
    // With a part masked, a name could pass for a shorter one.
    if (runnerName.includes("[redacted")) return [];
    const name = wordsOf(runnerName);
    const isNamed = ([words]: [string, string]) =>
      name.includes(words) && standsAlone(words, runnerName);
    const [longest] = this.byWords.find(isNamed) ?? [];
    const alike = this.byWords.filter(([words]) => words === longest).map(([, test]) => test);
    // Names such as "a < b" and "a > b" differ only in their punctuation.
    const exact = alike.filter((test) => runnerName.endsWith(test.slice(-40)));
    return exact.length > 0 ? exact : alike;
  }
}

/** Whether more than a space sets these words off. "fee" is not the test "fee is capped". */
function standsAlone(words: string, name: string): boolean {
  const letter = String.raw`\p{L}\p{N}_`;
  const run = words.trim().replaceAll(" ", `[^${letter}]+`);
  return new RegExp(`(?<![${letter}] *)${run}(?! *[${letter}])`, "u").test(name);
}

function wordsOf(name: string): string {
  return ` ${name.match(/[\p{L}\p{N}_]+/gu)?.join(" ") ?? ""} `;
}

/** Tells the probes which mutant each test gets, runs the tests, and reads what they reported. */
export async function withProbes<Result>(
  folder: string,
  assigned: ReadonlyMap<string, number>,
  run: () => Promise<Result>,
): Promise<{ run: Result; hits: Hits }> {
  const lines = [...assigned].map(([test, mutant]) => `${mutant}\t${test}\n`);
  writeFileSync(join(folder, ASSIGNMENTS_FILE), lines.join(""));
  writeFileSync(join(folder, HITS_FILE), "");
  const result = await run();
  return { run: result, hits: new Hits(readFileSync(join(folder, HITS_FILE), "utf8").split("\n")) };
}
