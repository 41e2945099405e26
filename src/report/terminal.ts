import type { Verdict } from "../gate/judge.ts";

export function renderTerminal(verdict: Verdict): string {
  const findings = verdict.findings.map(({ level, rule, message, fix }) => `${level} ${rule}: ${message}\n  ${fix}`);
  return [...findings, verdict.verdict === "pass" ? "Gate passed" : "Gate blocked"].join("\n");
}
