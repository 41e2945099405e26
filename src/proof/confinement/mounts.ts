import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ifAccessible, within } from "../../fs/entries.ts";

export interface Mount {
  folder: string;
  /** Such as "rw" and "nosuid". */
  options: string[];
}

/** The kernel's own file systems, and automounter triggers, contain no files of the user's. */
const NOT_STORAGE = /^\/(?:proc|sys|dev\/(?:pts|mqueue|hugepages))(?:\/|$)/;

/** What is mounted on this Linux system. */
export function readMounts(): Mount[] {
  const lines = readFileSync("/proc/self/mountinfo", "utf8").trim().split("\n");
  const mounts = new Map<string, Mount>();
  for (const line of lines.filter((one) => !one.includes(" - autofs "))) {
    const [, , , , escaped = "", options = ""] = line.split(" ");
    const folder = escaped.replace(/\\(\d{3})/g, (_, octal) =>
      String.fromCharCode(Number.parseInt(octal, 8)),
    );
    mounts.set(folder, { folder, options: options.split(",") });
  }
  return [...mounts.values()].filter(({ folder }) => !NOT_STORAGE.test(folder));
}

/** The mounts that this user can reach, and that allow writes. */
export function writableMounts(): Mount[] {
  return readMounts().filter(({ folder, options }) => options.includes("rw") && existsSync(folder));
}

/**
 * The kernel refuses an overlay on a folder that has something mounted inside it. Such a folder is
 * replaced here by its subfolders.
 */
export function splitAtMounts(folder: string, mounts: Mount[]): string[] {
  const inner = mounts.filter((mount) => within(folder, mount.folder));
  if (inner.length === 0) return [folder];
  const entries = ifAccessible(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries
    .filter((entry) => entry.isDirectory() && existsSync(`${folder}/${entry.name}/.`))
    .flatMap((entry) => splitAtMounts(join(folder, entry.name), inner));
}
