import type { Verdict } from "../gate/judge.ts";
import type { JudgedTask } from "../gate/rules/runs.ts";
import { listOf, plural } from "../text.ts";
import { clip, code, list, prose, text } from "./markdown.ts";
import { describeResult, describeScope, findingsAt, short } from "./wording.ts";

/** The most of one message that the opening has room for. */
export const MOST_SAID = 400;

/** The first lines, for someone who has never heard of sp: may it merge, what ran, what is proven, what is only said. */
export function opening(verdict: Verdict): string {
  const isWhole = verdict.rules === "all";
  const lines = [
    why(verdict),
    ran(verdict),
    isWhole && proven(verdict),
    isWhole && declared(verdict),
  ];
  return `### ${headline(verdict)}\n${list(lines.filter((line) => typeof line === "string"))}`;
}

function headline(verdict: Verdict): string {
  const [blocking, warnings] = [
    findingsAt(verdict, "block").length,
    findingsAt(verdict, "warn").length,
  ];
  const scope = describeScope(verdict);
  if (blocking > 0) return `❌ Do not merge: blocked by ${plural(blocking, "problem")}`;
  if (scope) return `✅ Passed, in part: ${scope}`;
  if (verdict.override)
    return `⚠️ May merge, but only because ${text(verdict.override.by)} overrode the check`;
  return warnings > 0
    ? `⚠️ May merge: passed, with ${plural(warnings, "warning")} to weigh`
    : "✅ May merge: this check passed";
}

function why(verdict: Verdict): string | null {
  const { override, findings } = verdict;
  const [first, ...rest] = findingsAt(verdict, "block");
  const lifted = plural(findings.filter((finding) => finding.overridden).length, "block");
  // Exceptions have a line of their own.
  const warning =
    !first && !override && findingsAt(verdict, "warn").find(({ rule }) => rule !== "exception");
  const parts = [
    warning && `**Warning:** ${sentence(glossed(warning.message))}`,
    override &&
      `**Override** by ${text(override.by)}, lifting ${lifted} for ${code(short(verdict.head))} alone: ${sentence(override.reason)}`,
    first &&
      `**Why:** ${sentence(glossed(first.message))}${rest.length > 0 ? ` (${rest.length} more below.)` : ""}<br>**Fix:** ${sentence(first.fix)} <sub>${first.rule}</sub>`,
  ].filter(Boolean);
  return parts.length > 0 ? parts.join(" ") : null;
}

function glossed(message: string): string {
  return message.replace(/(?<=\d )mutants?\b/, "$& (small faults that CI put into the new code)");
}

function sentence(words: string): string {
  return `${prose(clip(words, MOST_SAID))}${/[.!?…]$/.test(words) ? "" : "."}`;
}

function ran({ runs, approval, roborev }: Verdict): string {
  const suites = runs.filter((run) => run.isSuite).slice(0, 3);
  const others = runs.filter((run) => !run.isSuite);
  const failed = others.filter((run) => run.outcome !== "passed").length;
  const outcome =
    failed > 0 ? `**${failed} did not pass**` : others.length > 1 ? "all passed" : "passed";
  const commands = [
    ...suites.map((run) => {
      const result = run.outcome === "passed" ? describeResult(run) : `**${describeResult(run)}**`;
      return `the full suite, ${code(clip(run.command, 80))} (${result})`;
    }),
    ...(others.length > 0 ? [`${plural(others.length, "task command")} (${outcome})`] : []),
  ];
  return [
    commands.length > 0
      ? `**Ran in CI** (verified): ${commands.join(" and ")}.`
      : "**Not checked:** CI ran no tests.",
    approval && `**Reviewed** (verified): ${text(approval.by)} approved this commit.`,
    roborev?.standing === "verified" && `**roborev** (verified): ${sentence(roborev.summary)}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function proven({ tasks, works }: Verdict): string | null {
  const done = tasks.filter((task) => task.status === "done");
  if (done.length === 0) return null;
  const having = (proof: JudgedTask["proof"]) => done.filter((task) => task.proof === proof);
  const clause = (proof: JudgedTask["proof"], say: (which: string) => string) => {
    const ids = having(proof).map((task) => task.id);
    return (
      ids.length > 0 &&
      say(
        works.length > 1
          ? plural(ids.length, "task")
          : `${ids.length > 1 ? "Tasks" : "Task"} ${listOf(ids)}`,
      )
    );
  };
  const [good, due] = [having("proven").length, done.length - having("exempt").length];
  const all = ["the task", "both tasks"][good - 1] ?? `all ${good} tasks`;
  const share = good < due ? `${good} of ${plural(due, "task")}` : all;
  return [
    good > 0 &&
      `**Proven** (verified): the tests of ${share} fail when CI takes out or breaks the new code.`,
    clause(
      "failed",
      (which) => `**Not proven:** the tests of ${which} do not show that the change works.`,
    ),
    clause("weak", (which) => `**Weak proof:** the tests of ${which} may not notice a fault.`),
    clause(
      "not-checked",
      (which) => `**Not checked:** whether the tests of ${which} would notice a fault.`,
    ),
    clause("exempt", (which) => `No such proof is asked of ${which}.`),
  ]
    .filter(Boolean)
    .join(" ");
}

function declared(verdict: Verdict): string | null {
  const { tasks, approval, roborev } = verdict;
  const done = tasks.filter((task) => task.status === "done");
  const claim = (words: string, holds: (task: JudgedTask) => boolean) => {
    const count = done.filter(holds).length;
    return (
      count > 0 &&
      `${words}${count < done.length ? ` (${count} of ${plural(done.length, "task")})` : ""}`
    );
  };
  const reviewed = (by: string) => (task: JudgedTask) => !approval && task.review?.by === by;
  const claims = [
    claim("the tests were written first", (task) => task.testFirst === "test-first"),
    claim(
      "the tests were replayed on the old code afterwards",
      (task) => task.testFirst === "replayed",
    ),
    claim("the user reviewed the work", reviewed("user")),
    claim("another agent reviewed the work", reviewed("agent")),
    claim("the author reviewed their own work", reviewed("self")),
  ].filter(Boolean);
  const [first, ...rest] = findingsAt(verdict, "warn").filter(({ rule }) => rule === "exception");
  const label =
    rest.length > 0 ? `**${rest.length + 1} exceptions,** the first:` : "**Exception:**";
  const parts = [
    claims.length > 0 && `**Only declared** by the author: ${claims.join("; ")}.`,
    roborev &&
      roborev.standing !== "verified" &&
      `**roborev** (${roborev.standing.replace("-", " ")}): ${sentence(roborev.summary)}`,
    first && `${label} ${sentence(first.message)}`,
  ].filter(Boolean);
  return parts.length > 0 ? parts.join(" ") : null;
}
