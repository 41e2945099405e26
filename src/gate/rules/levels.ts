import type { Config } from "../../model/config.ts";
import type { Finding } from "../../model/finding.ts";

/** The other rules' notes are asides, such as a formatter's run, and stay notes at any level. */
const RULES_THAT_NOTE = ["rules-changed"];

/** Gives findings the levels that the base branch's config sets for their rules. */
export function withLevels({ gate }: Pick<Config, "gate">, findings: Finding[]): Finding[] {
  return findings.map((finding) => {
    const level = gate.rules[finding.rule];
    const isAside = finding.level === "note" && !RULES_THAT_NOTE.includes(finding.rule);
    return level && !isAside ? { ...finding, level } : finding;
  });
}
