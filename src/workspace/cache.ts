import { lstatSync } from "node:fs";
import { LOCAL } from "../fs/layout.ts";
import { replaceLocalFile } from "../fs/local.ts";
import { readBytes } from "../fs/read.ts";

// Results kept ready-made in the local folder, each valid while the files that it was made from are unchanged.
// Nothing here is evidence: the gate never reads it, and deleting it costs only time.

export type Stamps = [file: string, stamp: string][];
/** Notes that a result depends on a file. Call it before reading the file; it returns the path. */
export type Watch = (file: string) => string;

export interface Entry<Value> {
  value: Value;
  stamps: Stamps;
  /** Bytes kept after the value, for a caller that parses them only when needed. */
  extra: Buffer;
}

/** The bundler puts a hash of the source here, since another build's results may have another shape. */
const BUILD = process.env.SP_BUILD;
const COARSE_CLOCK_MS = 2000;

export function stampOf(file: string): string {
  try {
    const stat = lstatSync(file, { throwIfNoEntry: false });
    if (!stat) return "";
    // Where times are in whole seconds, a second edit just after the first could leave the stamp as it was.
    const unsettled =
      stat.mtimeMs % 1000 === 0 && Math.abs(Date.now() - stat.mtimeMs) < COARSE_CLOCK_MS;
    return `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs} ${unsettled ? Math.random() : ""}`;
  } catch {
    return "";
  }
}

export function isCurrent(stamps: Stamps): boolean {
  return stamps.every(([file, stamp]) => stampOf(file) === stamp);
}

export function recall<Value>(root: string, name: string, key: string): Entry<Value> | undefined {
  try {
    const bytes = readBytes(`${root}/${LOCAL}/cache/${name}`, name, Infinity);
    if (!bytes) return undefined;
    const end = bytes.indexOf("\n");
    const kept: { key: string; stamps: Stamps; value: Value } = JSON.parse(
      bytes.toString("utf8", 0, end),
    );
    if (kept.key !== `${BUILD} ${root} ${key}` || !isCurrent(kept.stamps)) return undefined;
    return { value: kept.value, stamps: kept.stamps, extra: bytes.subarray(end + 1) };
  } catch {
    return undefined;
  }
}

export function keep(
  root: string,
  name: string,
  key: string,
  stamps: Stamps,
  value: unknown,
  extra: Buffer[] = [],
) {
  const head = Buffer.from(
    `${JSON.stringify({ key: `${BUILD} ${root} ${key}`, stamps, value })}\n`,
  );
  try {
    replaceLocalFile(root, `cache/${name}`, Buffer.concat([head, ...extra]));
  } catch {
    // A full or read-only disk only makes the next command slower.
  }
}

export async function cached<Value>(
  root: string,
  name: string,
  key: string,
  make: (watch: Watch) => Value | Promise<Value>,
): Promise<Value> {
  const entry = recall<Value>(root, name, key);
  if (entry) return entry.value;
  const stamps: Stamps = [];
  const value = await make((file) => {
    stamps.push([file, stampOf(file)]);
    return file;
  });
  keep(root, name, key, stamps, value);
  return value;
}
