import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { Refusal } from "../errors.ts";
import { HOME } from "../fs/layout.ts";
import type { Draft } from "../fs/pending-changes.ts";
import { HOST_NAMES } from "./hosts.ts";

/** What `sp init --agent` put in the project. It is committed, so that anyone can update or undo that. */
export const RECEIPT = `${HOME}/agents.json`;

const Receipt = z.object({
  hosts: z.array(z.enum(HOST_NAMES)),
  /** Each skill's file as it was written, by its hash: one that differs has become the user's. */
  skills: z.record(z.string(), z.string()),
  /** The files and folders that were not there before, and as "file#key" the parts of settings. */
  created: z.array(z.string()),
});
export type Receipt = z.infer<typeof Receipt>;

export function readReceipt(draft: Draft): Receipt {
  const text = draft.read(RECEIPT);
  if (text === undefined) return { hosts: [], skills: {}, created: [] };
  try {
    return Receipt.parse(JSON.parse(text.trim()));
  } catch {
    throw new Refusal(
      `${RECEIPT} is damaged; restore it from git, or delete it and install each host again`,
    );
  }
}

export function writeReceipt(draft: Draft, { hosts, skills, created }: Receipt): void {
  const sorted = {
    hosts: HOST_NAMES.filter((name) => hosts.includes(name)),
    skills: Object.fromEntries(Object.entries(skills).sort()),
    created: [...new Set(created)].sort(),
  };
  // Git may have converted its line ends, and a formatter its layout.
  const before = draft.read(RECEIPT);
  if (before !== undefined && isDeepStrictEqual(JSON.parse(before.trim()), sorted)) return;
  draft.write(RECEIPT, hosts.length > 0 ? `${JSON.stringify(sorted, null, 2)}\n` : null);
}
