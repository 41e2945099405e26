import type { Facts } from "../gate/facts.ts";
import type { Finding } from "../gate/finding.ts";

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
export async function checkRoborev(_facts: Facts, _source: RoborevSource): Promise<RoborevVerdict | null> {
  return null;
}
