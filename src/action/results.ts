import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { codeOf } from "../errors.ts";
import type { Facts } from "../gate/facts.ts";
import type { Observations } from "../gate/judge.ts";
import type { Shard } from "../gate/plan.ts";
import { CommandReport } from "../proof/results.ts";
import { shortCommit } from "../report/wording.ts";
import { listOf } from "../text.ts";

// The files in which a `run` job passes its results to the `report` job. The pull request's code
// ran on the machine that wrote them, so their content cannot be trusted.

const MAX_FILE_MB = 32;
const MAX_TOTAL_MB = 256;
const FILE_NAME = /^shard-([1-9]\d{0,2})-of-([1-9]\d{0,2})\.json$/;

const SavedShard = z.object({
  version: z.literal(1),
  commit: z.string(),
  shard: z.string(),
  results: z.array(CommandReport),
});

export function saveResults(
  folder: string,
  facts: Facts,
  { index, count }: Shard,
  results: CommandReport[],
): void {
  const saved: z.infer<typeof SavedShard> = {
    version: 1,
    commit: facts.checkout.commit,
    shard: `${index}/${count}`,
    results,
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `shard-${index}-of-${count}.json`), JSON.stringify(saved));
}

/** Reads the results of every shard. `lost` explains those that are missing or unusable. */
export function collectResults(
  folder: string,
  facts: Facts,
): Required<Pick<Observations, "results" | "lost">> {
  const files = findShardFiles(folder);
  const allLost = (why: string) => ({ results: [], lost: [why] });
  const counts = [...new Set(files.map((file) => file.count))];
  const [count] = counts;
  if (count === undefined) return allLost("No job uploaded any test results");
  if (counts.length > 1)
    return allLost(`The test jobs disagree on how many shards there are: ${listOf(counts)}`);
  if (files.reduce((sum, file) => sum + file.size, 0) > MAX_TOTAL_MB * 2 ** 20) {
    return allLost(`The test results are over the limit of ${MAX_TOTAL_MB} MB`);
  }
  const results: CommandReport[][] = [];
  const unusable = new Map<string, number[]>();
  for (let index = 1; index <= count; index++) {
    const ofShard = files.filter((file) => file.index === index);
    const read = readShard(ofShard, facts);
    if (typeof read === "string") unusable.set(read, [...(unusable.get(read) ?? []), index]);
    else results.push(read);
  }
  const lost = [...unusable].map(
    ([why, indexes]) => `The results of shard ${listOf(indexes)} of ${count} ${why}`,
  );
  return { results: results.flat(), lost };
}

interface ShardFile extends Shard {
  path: string;
  size: number;
}

/** An artifact is unpacked into the folder itself, or into a subfolder named after it. */
function findShardFiles(folder: string): ShardFile[] {
  try {
    return readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((entry) => {
      const [, index, count] = FILE_NAME.exec(basename(entry)) ?? [];
      const path = join(folder, entry);
      const stats = index ? lstatSync(path) : undefined;
      return stats?.isFile()
        ? { path, size: stats.size, index: Number(index), count: Number(count) }
        : [];
    });
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

/** Returns the results, or else the end of a sentence that says what is wrong with them. */
function readShard([file, duplicate]: ShardFile[], { checkout }: Facts): CommandReport[] | string {
  if (!file) return "are missing";
  if (duplicate) return "were uploaded twice";
  if (file.size > MAX_FILE_MB * 2 ** 20) return `are over the limit of ${MAX_FILE_MB} MB`;
  const saved = SavedShard.safeParse(parseJson(readFileSync(file.path, "utf8"))).data;
  if (saved?.shard !== `${file.index}/${file.count}`)
    return "are damaged, or from another version of sp";
  if (saved.commit !== checkout.commit)
    return `are for a different commit than ${shortCommit(checkout.commit)}`;
  return saved.results;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
