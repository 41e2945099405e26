// A scripted reviewer for both the fake daemon and the real one. It reports each added line that
// contains `REVIEW(<severity>): <problem>`. Files in the daemon's data folder control it: it waits
// while `hold` exists, fails while `outage` exists, and prints `reply` instead of a review. It
// lists its checkout in `files`.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export function findingsIn(diff) {
  const findings = [];
  let [file, line] = ["", 0];
  for (const row of diff.split("\n")) {
    if (row.startsWith("+++ b/")) file = row.slice(6).trim();
    else if (row.startsWith("@@")) line = Number(/\+(\d+)/.exec(row)[1]);
    else if (/^[ +]/.test(row)) {
      const [, severity, problem] = /^\+.*REVIEW\((\w+)\): (.*)/.exec(row) ?? [];
      if (severity)
        findings.push({ severity, problem, fix: "Fix it.", location: `${file}:${line}` });
      line++;
    }
  }
  return findings;
}

export function inMarkdown(findings) {
  const blocks = findings.map(
    ({ severity, location, problem, fix }) =>
      `- **Severity**: ${severity}\n- **Location**: \`${location}\`\n` +
      `- **Problem**: ${problem}\n- **Fix**: ${fix}\n`,
  );
  return blocks.length > 0
    ? `## Review Findings\n\n${blocks.join("\n---\n\n")}`
    : "No issues found.\n";
}

/** The findings in a prompt's diff, or the scripted reply. */
export async function review(prompt, dataDir, checkout) {
  writeFileSync(join(dataDir, "files"), readdirSync(checkout).join("\n"));
  while (existsSync(join(dataDir, "hold"))) await sleep(10);
  if (existsSync(join(dataDir, "outage"))) throw new Error("the reviewer is out of order");
  return existsSync(join(dataDir, "reply"))
    ? readFileSync(join(dataDir, "reply"), "utf8")
    : findingsIn(prompt);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  try {
    const result = await review(readFileSync(0, "utf8"), process.argv[2], ".");
    process.stdout.write(typeof result === "string" ? result : inMarkdown(result));
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
