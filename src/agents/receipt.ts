import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { Refusal } from "../errors.ts";
import { HOME } from "../fs/layout.ts";
import type { PendingChanges } from "../fs/pending-changes.ts";
import { HOST_NAMES } from "./hosts.ts";

/** Records what `sp init --agent` added. It is committed, so anyone can update or undo that. */
export const RECEIPT = `${HOME}/agents.json`;

const Receipt = z.object({
  hosts: z.array(z.enum(HOST_NAMES)),
  /** The hash of each skill file as sp wrote it. A file that no longer matches is the user's. */
  skills: z.record(z.string(), z.string()),
  /** The files and folders that sp created, and the settings that it added, as "file#key". */
  created: z.array(z.string()),
});
export type Receipt = z.infer<typeof Receipt>;

export function readReceipt(changes: PendingChanges): Receipt {
  const text = changes.read(RECEIPT);
  if (text === undefined) return { hosts: [], skills: {}, created: [] };
  try {
    return Receipt.parse(JSON.parse(text.trim()));
  } catch {
    throw new Refusal(
      "receipt-damaged",
      `${RECEIPT} is damaged`,
      "restore it from git, or delete it and set up each host again",
    );
  }
}

export function writeReceipt(changes: PendingChanges, { hosts, skills, created }: Receipt): void {
  const sorted = {
    hosts: HOST_NAMES.filter((name) => hosts.includes(name)),
    skills: Object.fromEntries(Object.entries(skills).sort()),
    created: [...new Set(created)].sort(),
  };
  // Compare values, since git may have changed the line endings, or a formatter the layout.
  const before = changes.read(RECEIPT);
  if (before !== undefined && isDeepStrictEqual(JSON.parse(before.trim()), sorted)) return;
  changes.write(RECEIPT, hosts.length > 0 ? `${JSON.stringify(sorted, null, 2)}\n` : null);
}
