import type { Facts } from "../gate/facts.ts";
import type { Finding } from "../model/finding.ts";

/** A daemon named by the caller. Giving a URL means `live`, whatever the config says. */
export interface RoborevSource {
  url?: string;
  keyId?: string;
  key?: string;
}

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
  if (source.url || ci === "live") return (await import("./live.ts")).checkLive(facts, source);
  return (await import("./declared.ts")).checkDeclared(facts);
}
