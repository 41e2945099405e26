import type { Finding } from "../model/finding.ts";
import type { RoborevSource } from "../roborev/daemon/connect.ts";
import type { Facts } from "./facts.ts";

export interface RoborevVerdict {
  standing: "verified" | "declared" | "not-checked";
  /** One plain sentence: how many commits, which jobs, how many open findings. */
  summary: string;
  findings: Finding[];
}

/** Null when roborev is off. Runs none of the pull request's code. */
export async function checkRoborev(
  facts: Facts,
  given: RoborevSource,
): Promise<RoborevVerdict | null> {
  const { enabled, ci } = facts.config.roborev;
  if (!enabled) return null;
  const { SP_ROBOREV_URL: url, SP_ROBOREV_KEY_ID: keyId, SP_ROBOREV_KEY: key } = process.env;
  const source = { ...(given.key || given.keyId ? given : { keyId, key }), url: given.url || url };
  if (source.url || ci === "live")
    return (await import("./roborev-live.ts")).checkLive(facts, source);
  return (await import("./roborev-declared.ts")).checkDeclared(facts);
}

export type { RoborevSource };
