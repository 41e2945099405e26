import { matcher } from "../../fs/glob.ts";
import { LEDGERS } from "../../fs/layout.ts";
import type { Finding } from "../../model/finding.ts";
import { listOf } from "../../text.ts";
import type { Facts } from "../facts.ts";
import { withLevels } from "./levels.ts";

/** What people have said on a pull request, oldest first. Bots are left out. */
export interface Pull {
  author: string;
  reviews: { by: string; state: string; commit: string | null }[];
  comments: { by: string; body: string; edited: boolean }[];
  /**
   * Whether someone may write to the repository, for those whom GitHub was asked about and
   * answered.
   */
  mayWrite: Map<string, boolean>;
  /** Why some of this could not be read. */
  problem: string | null;
}

export interface PullVerdict {
  findings: (Finding & { overridden?: true })[];
  /** Someone other than the author, with write access, who approved this very head. */
  approval: { by: string } | null;
  override: { by: string; reason: string } | null;
}

type PullFacts = Pick<Facts, "config" | "head" | "tasks">;

const DECISIVE = ["APPROVED", "CHANGES_REQUESTED", "DISMISSED"];
const OVERRIDE = /^\s*\/sp\s+override(?!\S)\s*(\S*)(.*)/is;

/** Whether an override can lift a finding. It cannot lift a failing test. */
export function isLiftable({ level, rule }: Finding): boolean {
  return level === "block" && rule !== "verify-failed" && rule !== "suite-failed";
}

/** Why the base's rules ask for an approval on GitHub, or null when they do not. */
export function approvalDemand({ config, head, tasks }: PullFacts): string | null {
  // Work with no ledger has no recorded review, so an approval stands in for one.
  if (tasks.some(({ work, risk }) => work === null && risk !== "low"))
    return "`riskPaths` asks for a review, and no ledger records one";
  if (config.gate.approval === "never") return null;
  if (config.gate.approval === "always") return "every change needs one";
  const risky = tasks
    .filter((task) => task.risk === "high" && task.status !== "deferred")
    .map((task) => task.id);
  if (risky.length > 0) return `Task ${listOf(risky)} ${risky.length > 1 ? "are" : "is"} high risk`;
  // A workflow or a manifest can change with no task to carry its risk.
  const isRisky = matcher(
    Object.keys(config.riskPaths).filter((glob) => config.riskPaths[glob] === "high"),
  );
  const file = head.changes.find(({ path }) => isRisky(path) && !path.startsWith(`${LEDGERS}/`));
  return file ? `${file.path} is high risk` : null;
}

/** Everyone but the author whose latest review approves `head`, whatever their access. */
export function approvers({ author, reviews }: Pull, head: string): string[] {
  const last = new Map(
    reviews.filter(({ state }) => DECISIVE.includes(state)).map((review) => [review.by, review]),
  );
  return [...last.values()]
    .filter(({ by, state, commit }) => state === "APPROVED" && commit === head && by !== author)
    .map(({ by }) => by);
}

/**
 * Each comment that asks for an override, newest first, with what is wrong with it apart from its
 * writer's access.
 */
export function overrideRequests(
  { author, comments }: Pull,
  { config, head }: Omit<PullFacts, "tasks">,
) {
  return comments.toReversed().flatMap(({ by, body, edited }) => {
    const found = OVERRIDE.exec(body);
    if (!found) return [];
    const commit = (found[1] as string).replace(/[`:,]/g, "").toLowerCase();
    const reason = (found[2] as string).trim();
    const flaws: [boolean, string][] = [
      [config.gate.override === "nobody", "`gate.override` is `nobody`"],
      [
        config.gate.override === "others" && by === author,
        "the author may not override their own pull request",
      ],
      // Anyone with write access can edit anyone's comment, and it keeps its first writer's name.
      [edited, "the comment was edited"],
      // A commit can be made to match a short id.
      [commit !== head.commit, "it does not give the current head's full commit id"],
      [reason === "" || reason === "<why>", "it gives no reason"],
    ];
    return { by, reason, flaw: flaws.find(([applies]) => applies)?.[1] ?? null };
  });
}

/**
 * Applies approvals and overrides to the other rules' findings. `pull` is null where no pull
 * request was named.
 */
export function judgePull(facts: PullFacts, others: Finding[], pull: Pull | null): PullVerdict {
  const by = pull && approvers(pull, facts.head.commit).find((login) => pull.mayWrite.get(login));
  const findings = by
    ? others.map((finding) => cleared(finding, by))
    : [...others, ...withLevels(facts.config, missingApproval(facts, pull))];
  const judged = { findings, approval: by ? { by } : null, override: null };
  if (!pull || !findings.some(isLiftable)) return judged;
  const requests = overrideRequests(pull, facts);
  const granted = requests.find(
    (request) => request.flaw === null && pull.mayWrite.get(request.by),
  );
  if (!granted)
    return { ...judged, findings: [...findings, ...refusedOverride(facts, pull, requests[0])] };
  return {
    ...judged,
    findings: findings.map((finding) =>
      isLiftable(finding) ? { ...finding, level: "warn", overridden: true } : finding,
    ),
    override: { by: granted.by, reason: granted.reason },
  };
}

function cleared(finding: Finding, by: string): Finding {
  if (finding.rule !== "stale-review") return finding;
  return {
    ...finding,
    level: "note",
    message: `${finding.message}; ${by} has approved it since`,
    fix: "Nothing to do",
  };
}

function missingApproval(facts: PullFacts, pull: Pull | null): Finding[] {
  const demand = approvalDemand(facts);
  if (demand === null) return [];
  const needed = `An approval on GitHub is needed (${demand})`;
  if (!pull) {
    const fix =
      "The pull request's check will ask for it; to look from here, run `sp gate --pr <number>`";
    return [
      { rule: "not-checked", level: "warn", message: `${needed}, and none was looked for`, fix },
    ];
  }
  const block = (message: string, fix: string): Finding[] => [
    { rule: "approval-missing", level: "block", message, fix },
  ];
  if (pull.problem !== null) {
    return block(
      `${needed}, and it could not be read: ${pull.problem}`,
      "Fix that, and run the check again",
    );
  }
  return block(
    `${needed}, and commit ${facts.head.commit.slice(0, 7)} has none`,
    "Ask someone with write access, other than the author, to approve this commit",
  );
}

function refusedOverride(
  { head }: PullFacts,
  pull: Pull,
  request?: { by: string; flaw: string | null },
): Finding[] {
  if (!request) return [];
  const access = pull.mayWrite.has(request.by)
    ? "they have no write access"
    : "their access could not be read";
  return [
    {
      rule: "exception",
      level: "warn",
      message: `The override by ${request.by} does not count: ${request.flaw ?? access}`,
      fix:
        "Fix what blocks, or have someone whom `gate.override` allows write a new comment: " +
        `\`/sp override ${head.commit} <why>\``,
    },
  ];
}
