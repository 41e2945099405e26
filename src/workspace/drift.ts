import { join } from "node:path";
import { readText } from "../fs/read.ts";
import type { Work } from "../ledger/work.ts";
import { cached } from "./cache.ts";

/** The paths of the plan and spec that a work follows. A quick task has neither. */
export function documentsOf({ plan }: Work): string[] {
  return [plan.path, plan.spec?.path].flatMap((path) => path ?? []);
}

/**
 * How the plan and spec on disk differ from those in the ledger. The Markdown parser is loaded only
 * when one of them has been written.
 */
export async function readDrift(root: string, work: Work): Promise<string[]> {
  if (work.plan.path === null) return [];
  const key = JSON.stringify([work.id, work.syncs.map((sync) => sync.id)]);
  return cached(root, "drift", key, async (inputs) => {
    const { driftOf } = await import("./plan-drift.ts");
    return driftOf(work, (path) => {
      inputs.watch(join(root, path));
      return readText(join(root, path), path);
    });
  });
}
