import type { Item, PlannedTask } from "../../model/plan.ts";

const WORD = /\p{Ideographic}|[\p{L}\p{N}]+/gu;

/**
 * The required items that a task has lost and gained. Tools renumber items, so an item is known by
 * its words. It is still there if another has at least half of them.
 */
export function compareItems(old: PlannedTask, next: PlannedTask): { lost: Item[]; added: Item[] } {
  const added = requiredItems(next);
  /** Removes the first match from `added`, and says whether there was one. */
  const take = (isMatch: (item: Item) => boolean): boolean => {
    const index = added.findIndex(isMatch);
    if (index >= 0) added.splice(index, 1);
    return index >= 0;
  };
  const lost = requiredItems(old)
    .filter((item) => !take((other) => textOf(other) === textOf(item)))
    .filter((item) => !take((other) => other.id === item.id && isReworded(item, other)))
    .filter((item) => !take((other) => isReworded(item, other)));
  return { lost, added };
}

function requiredItems({ items = [] }: PlannedTask): Item[] {
  return items.filter(({ isOptional }) => !isOptional);
}

const textOf = ({ id, text }: Item): string => text || id;
const wordsOf = (item: Item): string[] => textOf(item).toLowerCase().match(WORD) ?? [];

function isReworded(old: Item, next: Item): boolean {
  const [before, now] = [wordsOf(old), new Set(wordsOf(next))];
  return before.filter((word) => now.has(word)).length * 2 >= before.length;
}
