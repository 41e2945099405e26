// Results that are kept in the local folder between commands. An entry is used only while its key
// is the same and no file that it watches has changed. Nothing here is evidence: the gate never
// reads it, and deleting it costs only time. docs/speed.md lists each cache and what it saves.

import { readFileSync } from "node:fs";
import { LOCAL } from "../fs/layout.ts";
import { replaceLocalFile } from "../fs/local.ts";
import { stampOf, statsOf } from "../fs/stamp.ts";

/** The bundler puts a hash of the source here, because another build may store another shape. */
const BUILD = process.env.SP_BUILD;

/** A file system's clock advances in steps. Two writes within one step get the same time. */
const CLOCK_STEP_MS = { fine: 20, coarse: 2000 };

interface CacheEntry<Value> {
  key: string;
  stamps: [file: string, stamp: string][];
  value: Value;
}

/** The files that a result depends on. */
export class Inputs {
  readonly stamps = new Map<string, string>();
  /** False if the result depends on something that cannot be watched. It is then not stored. */
  isCacheable = true;

  /** Call this before reading the files, so that a write in between is noticed. */
  watch(...files: string[]): this {
    for (const file of files) this.add(file, CLOCK_STEP_MS.fine);
    return this;
  }

  /** Watches which names a folder has, but not the content of its files. */
  watchListing(folder: string): void {
    this.add(folder, CLOCK_STEP_MS.fine, true);
  }

  /** Watches a file that this process has just written while it holds the lock. */
  watchOwnWrite(file: string): void {
    this.add(file, 0);
  }

  /** From now on, appending to a watched file is no change. Deleting or replacing it still is. */
  allowAppends(file: string): void {
    const stamp = this.stamps.get(file);
    if (stamp) this.stamps.set(file, stamp.slice(0, stamp.indexOf(" ") + 1));
  }

  areUnchanged(): boolean {
    return this.isCacheable && areUnchanged([...this.stamps]);
  }

  private add(file: string, fineStepMs: number, isListing = false): void {
    const stats = statsOf(file);
    const last = stats.at(-1);
    if (last) {
      const step = last.ctimeMs % 1000 === 0 ? CLOCK_STEP_MS.coarse : fineStepMs;
      // A second write could leave a very new stamp as it is, and a folder's stamp does not cover
      // the files in it.
      const isTooNew = Math.abs(Date.now() - last.ctimeMs) < step;
      if (isTooNew || (stats[0]?.isDirectory() && !isListing)) this.isCacheable = false;
    }
    this.stamps.set(file, stampOf(file, stats));
  }
}

/** The stored result if it is still valid. Otherwise `compute` runs, and its result is stored. */
export async function cached<Value>(
  root: string,
  name: string,
  key: string,
  compute: (inputs: Inputs) => Value | Promise<Value>,
): Promise<Value> {
  const entry = readCache<Value>(root, name, key);
  if (entry) return entry.value;
  const inputs = new Inputs();
  const value = await compute(inputs);
  writeCache(root, name, key, inputs, value);
  return value;
}

export function readCache<Value>(
  root: string,
  name: string,
  key: string,
): { value: Value; inputs: Inputs } | undefined {
  try {
    const text = readFileSync(`${root}/${LOCAL}/cache/${name}`, "utf8");
    const entry: CacheEntry<Value> = JSON.parse(text);
    if (entry.key !== `${BUILD} ${root} ${key}` || !areUnchanged(entry.stamps)) return undefined;
    const inputs = new Inputs();
    for (const [file, stamp] of entry.stamps) inputs.stamps.set(file, stamp);
    return { value: entry.value, inputs };
  } catch {
    return undefined;
  }
}

export function writeCache<Value>(
  root: string,
  name: string,
  key: string,
  inputs: Inputs,
  value: Value,
): void {
  const entry: CacheEntry<Value | null> = inputs.isCacheable
    ? { key: `${BUILD} ${root} ${key}`, stamps: [...inputs.stamps], value }
    : // The previous entry is still overwritten, because it may rely on copies that are now gone.
      { key: "", stamps: [], value: null };
  try {
    replaceLocalFile(root, `cache/${name}`, JSON.stringify(entry));
  } catch {
    // A full or read-only disk only makes the next command slower.
  }
}

function areUnchanged(stamps: [file: string, stamp: string][]): boolean {
  return stamps.every(([file, saved]) => {
    const current = stampOf(file);
    // `allowAppends` cuts a stamp off after the inode and its space.
    return saved.endsWith(" ") ? current.startsWith(saved) : current === saved;
  });
}
