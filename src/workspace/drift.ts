import { join } from "node:path";
import { readText } from "../fs/files.ts";
import type { Work } from "../ledger/work.ts";
import { cached } from "./cache.ts";

/** How the plan and spec on disk differ from those in the ledger. The Markdown parser loads only after an edit. */
export async function readDrift(root: string, work: Work): Promise<string[]> {
  if (work.plan.path === null) return [];
  return cached(
    root,
    "drift",
    `${work.id} ${work.syncs.map((sync) => sync.id).join()}`,
    async (watch) => {
      const { driftOf } = await import("./plan-drift.ts");
      return driftOf(work, (path) => readText(watch(join(root, path))));
    },
  );
}
