// Which mutant each test gets in one run.

import type { Mutant } from "../../languages/mutants.ts";
import { type FunctionCheck, isOpen } from "./function-check.ts";

export interface Option {
  check: FunctionCheck;
  mutant: Mutant;
  /** The number that switches it on. */
  id: number;
}

export interface Candidate {
  test: string;
  usable: Option[];
  /** Whether the test is one of the own tests of that function's target. */
  isOwn: (option: Option) => boolean;
  /** Whether it should get all of a function's mutants at once. */
  wantsAll: boolean;
}

/** A test that this many functions compete for has no runs to spare for single mutants. */
const MANY_CHOICES = 4;
/** A runner takes time to report each failure, and most functions are settled by a few tests. */
const FIRST_TESTS = 32;

/**
 * Tests with little choice choose first. Each takes the function with the fewest tests so far, and
 * its least used mutant. A target's own tests are the likeliest to notice, so they are shared out
 * apart from the others. `uses` counts each mutant's tests over all runs.
 */
export function assign(
  candidates: Candidate[],
  tried: ReadonlySet<FunctionCheck>,
  uses: Map<string, number>,
): Map<string, Option> {
  const chosen = new Map<string, Option>();
  const loads = [new Map<FunctionCheck, number>(), new Map<FunctionCheck, number>()] as const;
  const inOrder = candidates
    .map((one) => ({ ...one, choices: new Set(one.usable.map(({ check }) => check)).size }))
    .sort((a, b) => a.choices - b.choices);
  for (const { test, usable, isOwn, wantsAll, choices } of inOrder) {
    const loadsOf = (option: Option) => loads[isOwn(option) ? 1 : 0];
    const loadOf = (option: Option) => loadsOf(option).get(option.check) ?? 0;
    const keyOf = (option: Option) => `${isOwn(option)} ${option.id}`;
    const first = lowest(usable, (option) => [
      Number(!isOpen(option.check)),
      Number(hasCrashed(option)),
      loadOf(option),
      Number(tried.has(option.check)),
    ]);
    if (loadOf(first) >= FIRST_TESTS && !tried.has(first.check)) continue;
    // Where a function gets many tests, some keep to single mutants, which crash less often.
    const takesAll = wantsAll
      ? loadOf(first) % 3 < 2
      : choices >= MANY_CHOICES && loadOf(first) === 1;
    const option = lowest(
      usable.filter(({ check }) => check === first.check),
      (one) => [
        Number(hasCrashed(one)),
        // A hang wastes the whole run, so those mutants wait until others have survived.
        Number(Boolean(one.mutant.mayHang) && !tried.has(one.check)),
        Number(takesAll !== Boolean(one.mutant.parts)),
        uses.get(keyOf(one)) ?? 0,
      ],
    );
    chosen.set(test, option);
    loadsOf(option).set(option.check, loadOf(option) + 1);
    uses.set(keyOf(option), (uses.get(keyOf(option)) ?? 0) + 1);
  }
  return chosen;
}

const hasCrashed = ({ check, mutant }: Option) => check.crashed.has(mutant);

/** The first of the items with the lowest rank. Ranks are compared number by number. */
function lowest<Item>(items: Item[], rankOf: (item: Item) => number[]): Item {
  const ranked = items.map((item) => ({ item, rank: rankOf(item) }));
  return ranked.reduce((best, one) => {
    const differences = one.rank.map((value, index) => value - (best.rank[index] as number));
    return (differences.find((value) => value !== 0) ?? 0) < 0 ? one : best;
  }).item;
}
