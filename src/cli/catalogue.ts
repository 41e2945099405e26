import type { Flags, Run } from "./call.ts";

export interface CommandSpec {
  /** One word, or two for a subcommand. */
  name: string;
  args?: string;
  help: string;
  flags: (keyof Flags)[];
  /** Whether it takes a command after `--`. */
  takesCommand?: true;
  load: () => Promise<{ run: Run }>;
}

export const CATALOGUE: CommandSpec[] = [
  {
    name: "audit",
    help: "show what the gate would have said about the last merged changes",
    flags: ["last", "testCmd", "json", "unconfined"],
    load: () => import("./commands/audit.ts"),
  },
  {
    name: "init",
    help: "set up sp in this folder",
    flags: ["preset", "enforce", "github", "action", "roborev", "agent", "remove"],
    load: () => import("./commands/init.ts"),
  },
  {
    name: "config",
    args: "[key] [value]",
    help: "print every setting, print one, or set one",
    flags: [],
    load: () => import("./commands/config.ts"),
  },
  {
    name: "doctor",
    help: "check the set-up, and say how to fix it",
    flags: ["run", "unconfined", "files", "json"],
    load: () => import("./commands/doctor.ts"),
  },
  {
    name: "spec check",
    args: "<file>",
    help: "check a spec",
    flags: ["json"],
    load: () => import("./commands/check.ts").then(({ spec }) => ({ run: spec })),
  },
  {
    name: "plan check",
    args: "<file>",
    help: "check a plan against its spec",
    flags: ["json"],
    load: () => import("./commands/check.ts").then(({ plan }) => ({ run: plan })),
  },
  {
    name: "plan import",
    args: "<file>",
    help: "draft a plan in sp's format from another tool's",
    flags: ["out", "json"],
    load: () => import("./commands/plan-import.ts"),
  },
  {
    name: "start",
    args: "<plan>",
    help: "start work on an approved plan, or go on with a partly shipped one",
    flags: ["approved", "testCmd", "base", "force", "reason"],
    load: () => import("./commands/start.ts"),
  },
  {
    name: "quick",
    args: "<words...>",
    help: "start one small task, with no plan",
    flags: ["testCmd", "risk", "tdd", "base", "force", "reason"],
    load: () => import("./commands/quick.ts"),
  },
  {
    name: "status",
    help: "show the progress of the work, and the next step",
    flags: ["json", "work"],
    load: () => import("./commands/status.ts"),
  },
  {
    name: "next",
    help: "start the next task, and print its brief",
    flags: ["peek", "json", "work"],
    load: () => import("./commands/next.ts"),
  },
  {
    name: "show",
    args: "<task>",
    help: "print a task's brief",
    flags: ["json", "work"],
    load: () => import("./commands/show.ts"),
  },
  {
    name: "ready",
    help: "list the tasks that can be worked on now",
    flags: ["json", "work"],
    load: () => import("./commands/ready.ts"),
  },
  {
    name: "test",
    args: "<task>",
    help: "run a task's Verify command, or another one, and record the result",
    flags: ["expect", "match", "testCmd", "tail", "timeout", "work"],
    takesCommand: true,
    load: () => import("./commands/test.ts"),
  },
  {
    name: "prove",
    args: "<task>",
    help: "show that a task's tests fail without its code, in a sandbox",
    flags: ["json", "unconfined", "work"],
    load: () => import("./commands/prove.ts"),
  },
  {
    name: "diff",
    args: "<task>",
    help: "print the changes that a task's reviewer should read",
    flags: ["work"],
    load: () => import("./commands/diff.ts"),
  },
  {
    name: "review",
    args: "<task>",
    help: "record a review of the task as it is now",
    flags: ["verdict", "by", "note", "findings", "work"],
    load: () => import("./commands/review.ts"),
  },
  {
    name: "rule",
    args: "<task>",
    help: "accept a task's findings or mutants, or defer it, with a reason",
    flags: ["accept", "acceptMutants", "defer", "by", "work"],
    load: () => import("./commands/rule.ts"),
  },
  {
    name: "checkpoint",
    args: "[task]",
    help: "wait for roborev's reviews, and list their findings",
    flags: ["skip", "base", "json"],
    load: () => import("./commands/checkpoint.ts"),
  },
  {
    name: "respond",
    args: "<finding>",
    help: "answer a roborev finding",
    flags: ["fixed", "reason", "waive", "severity", "base", "json"],
    load: () => import("./commands/respond.ts"),
  },
  {
    name: "done",
    args: "<task>",
    help: "run a task's tests if need be, close it, and print the next brief",
    flags: ["verdict", "by", "note", "findings", "reason", "tail", "timeout", "work"],
    load: () => import("./commands/done.ts"),
  },
  {
    name: "reopen",
    args: "<task>",
    help: "open a closed task for a late fix",
    flags: ["reason", "work"],
    load: () => import("./commands/reopen.ts"),
  },
  {
    name: "sync",
    args: "[moved-plan]",
    help: "apply an edited plan, or a stricter config, to the work",
    flags: ["reason", "task", "tdd", "risk", "testCmd", "work"],
    load: () => import("./commands/sync.ts"),
  },
  {
    name: "finish",
    help: "run the full suite, and write the report",
    flags: ["partial", "timeout", "work"],
    takesCommand: true,
    load: () => import("./commands/finish.ts"),
  },
  {
    name: "gate",
    help: "check this branch's commits, as the pull request check does",
    flags: ["base", "testCmd", "json", "inPlace", "unconfined", "shard", "pr"],
    load: () => import("./commands/gate.ts"),
  },
  {
    name: "log",
    help: "list the work that has been merged",
    flags: ["exceptions", "base", "json"],
    load: () => import("./commands/log.ts"),
  },
  {
    name: "why",
    args: "<file[:line]>",
    help: "name the task, requirement, tests and review behind a line",
    flags: ["json"],
    load: () => import("./commands/why.ts"),
  },
  {
    name: "stats",
    help: "summarise roborev findings across the committed ledgers",
    flags: ["json"],
    load: () => import("./commands/stats.ts"),
  },
];
