import { join } from "node:path";
import { UserError } from "../errors.ts";
import { readText } from "../fs/read.ts";
import type { Work } from "../ledger/work.ts";
import { cached } from "./cache.ts";

/** The paths of the plan and spec that a work follows. A quick task has neither. */
export function documentsOf({ plan }: Work): string[] {
  return [plan.path, plan.spec?.path].flatMap((path) => path ?? []);
}

/**
 * How the plan and spec on disk differ from those in the ledger. The Markdown parser is loaded only
 * when their text has changed.
 */
export async function readDrift(root: string, work: Work): Promise<string[]> {
  if (work.plan.path === null) return [];
  const read = (path: string) => readText(join(root, path), path);
  let texts: Map<string, string | undefined>;
  try {
    texts = new Map(documentsOf(work).map((path) => [path, read(path)]));
  } catch (error) {
    if (error instanceof UserError) return [error.message];
    throw error;
  }
  const key = JSON.stringify([work.id, work.syncs.map((sync) => sync.id), ...texts.values()]);
  return cached(root, "drift", key, async (inputs) => {
    const { driftOf } = await import("./plan-drift.ts");
    return driftOf(work, (path) => {
      if (texts.has(path)) return texts.get(path);
      // The edited plan names another spec.
      inputs.watch(join(root, path));
      return read(path);
    });
  });
}
