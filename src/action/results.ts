import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { codeOf, Refusal } from "../errors.ts";
import type { Facts } from "../gate/facts.ts";
import type { Observations } from "../gate/judge.ts";
import type { Shard } from "../gate/plan.ts";
import { CommandResult } from "../gate/results.ts";
import { short } from "../report/wording.ts";
import { listOf } from "../text.ts";

// What a `run` job hands to the `report` job. The pull request's code ran where it was written, so it may be anything.

const MAX_FILE_MB = 32;
const MAX_TOTAL_MB = 256;
const NAME = /^shard-([1-9]\d{0,2})-of-([1-9]\d{0,2})\.json$/;

const Saved = z.object({
  version: z.literal(1),
  commit: z.string(),
  shard: z.string(),
  results: z.array(CommandResult),
});

export function saveResults(
  folder: string,
  facts: Facts,
  { index, count }: Shard,
  results: CommandResult[],
): void {
  const saved: z.infer<typeof Saved> = {
    version: 1,
    commit: facts.checkout.commit,
    shard: `${index}/${count}`,
    results,
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `shard-${index}-of-${count}.json`), JSON.stringify(saved));
}

/** Every shard's results, and why any is not among them. */
export function collectResults(
  folder: string,
  facts: Facts,
): Required<Pick<Observations, "results" | "lost">> {
  const files = filesIn(folder);
  const none = (why: string) => ({ results: [], lost: [why] });
  const counts = [...new Set(files.map((file) => file.count))];
  const [count] = counts;
  if (count === undefined) return none("No job handed over the results of running the commands");
  if (counts.length > 1)
    return none(
      `The jobs that ran the commands disagree on how many shards there are: ${listOf(counts)}`,
    );
  if (files.reduce((sum, file) => sum + file.size, 0) > MAX_TOTAL_MB * 2 ** 20) {
    return none(`The results of running the commands are over ${MAX_TOTAL_MB} MB, the limit`);
  }
  const results: CommandResult[][] = [];
  const unusable = new Map<string, number[]>();
  for (let index = 1; index <= count; index++) {
    try {
      results.push(
        readShard(
          files.filter((file) => file.index === index),
          facts,
        ),
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      unusable.set(error.message, [...(unusable.get(error.message) ?? []), index]);
    }
  }
  const lost = [...unusable].map(
    ([why, indexes]) => `The results of shard ${listOf(indexes)} of ${count} ${why}`,
  );
  return { results: results.flat(), lost };
}

interface File extends Shard {
  path: string;
  size: number;
}

/** An artifact is unpacked into the folder itself, or into a folder of its name. */
function filesIn(folder: string): File[] {
  try {
    return readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((entry) => {
      const [, index, count] = NAME.exec(basename(entry)) ?? [];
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

function readShard([file, twin]: File[], { checkout }: Facts): CommandResult[] {
  if (!file) throw new Refusal("are missing");
  if (twin) throw new Refusal("were handed over twice");
  if (file.size > MAX_FILE_MB * 2 ** 20) throw new Refusal(`are over ${MAX_FILE_MB} MB, the limit`);
  const saved = Saved.safeParse(parseJson(readFileSync(file.path, "utf8"))).data;
  if (saved?.shard !== `${file.index}/${file.count}`)
    throw new Refusal("are damaged, or from another version of sp");
  if (saved.commit !== checkout.commit)
    throw new Refusal(`are about another commit than ${short(checkout.commit)}`);
  return saved.results;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
