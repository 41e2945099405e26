import type { Flags } from "./call.ts";

export interface FlagSpec {
  /** Its name, and what it takes if it takes a value. */
  usage: string;
  help: string;
  choices?: string[];
  number?: "whole" | "positive";
}

/** How a flag is typed, such as "--no-tdd". */
export function spellingOf(name: keyof Flags): string {
  return FLAGS[name].usage.replace(/ .*/, "");
}

export const FLAGS: Record<keyof Flags, FlagSpec> = {
  accept: {
    usage: "--accept <why>",
    help: "accept the review's open findings without fixing them",
  },
  acceptMutants: {
    usage: "--accept-mutants <why>",
    help: "accept that the task's tests kill no mutant",
  },
  action: {
    usage: "--action <owner/repo@ref>",
    help: "with --github: use this published Action instead of a copy",
  },
  agent: {
    usage: "--agent <host>",
    help: "install skills and hooks: claude, codex, gemini, cursor, copilot, opencode or other",
  },
  approved: { usage: "--approved", help: "the user has approved this plan from another tool" },
  base: { usage: "--base <ref>", help: "the branch that this one will merge into" },
  by: {
    usage: "--by <who>",
    help: "who decided (default: self)",
    choices: ["self", "agent", "user"],
  },
  defer: { usage: "--defer <why>", help: "close the task without doing it" },
  enforce: {
    usage: "--enforce <level>",
    help: "whether hooks refuse code edits outside a task",
    choices: ["on", "off"],
  },
  exceptions: { usage: "--exceptions", help: "list only the work that has an exception" },
  expect: {
    usage: "--expect <result>",
    help: "fail before the change, pass after it",
    choices: ["fail", "pass"],
  },
  files: { usage: "--files", help: "show which files count as source, tests and so on" },
  findings: {
    usage: "--findings <file>",
    help: "JSON: [{severity, issue, file, line}] or {verdict, findings}; - for stdin",
  },
  fixed: { usage: "--fixed", help: "a later commit fixes it" },
  force: { usage: "--force", help: "abandon unfinished work; needs --reason" },
  github: { usage: "--github", help: "write the GitHub workflows" },
  inPlace: {
    usage: "--in-place",
    help: "swap files in this checkout and put them back, instead of using a copy",
  },
  json: { usage: "--json", help: "print JSON" },
  last: {
    usage: "--last <count>",
    help: "how many changes to judge (default: 20)",
    number: "whole",
  },
  match: {
    usage: "--match <text>",
    help: "text that the output must contain, such as the test's name",
  },
  note: { usage: "--note <text>", help: "what the reviewer said" },
  out: { usage: "--out <file>", help: "where to write the draft" },
  partial: { usage: "--partial", help: "ship the closed tasks, and leave the rest for later" },
  peek: { usage: "--peek", help: "show the task without starting it" },
  pr: {
    usage: "--pr <number>",
    help: "read this GitHub pull request's approvals and override",
    number: "whole",
  },
  preset: {
    usage: "--preset <name>",
    help: "a set of settings (default: team)",
    choices: ["solo", "team", "strict"],
  },
  reason: { usage: "--reason <why>", help: "the reason, for the report" },
  remove: { usage: "--remove", help: "with --agent: remove what it installed" },
  risk: {
    usage: "--risk <level>",
    help: "the task's risk (a quick task starts as low)",
    choices: ["low", "normal", "high"],
  },
  roborev: { usage: "--roborev", help: "turn on roborev's reviews, and write its settings" },
  run: { usage: "--run", help: "try the workflow's steps and the suite in a clean clone" },
  severity: {
    usage: "--severity <level>",
    help: "for a waiver by <file>:<line>, the worst finding that it holds for (default: high)",
    choices: ["critical", "high", "medium", "low"],
  },
  shard: { usage: "--shard <i/n>", help: "run only this share of the commands" },
  skip: { usage: "--skip <why>", help: "go on without a checkpoint; the gate still blocks" },
  tail: { usage: "--tail <lines>", help: "show only the last lines of output", number: "whole" },
  task: { usage: "--task <task>", help: "the task to change, in another tool's plan" },
  tdd: { usage: "--no-tdd <why>", help: "turn test-first off for the task" },
  testCmd: {
    usage: "--test-cmd <command>",
    help: "the command that runs the tests (default: testCommand)",
  },
  timeout: {
    usage: "--timeout <seconds>",
    help: "stop the command after this long",
    number: "positive",
  },
  unconfined: {
    usage: "--unconfined",
    help: "let mutants, or the steps of `doctor --run`, write anywhere that you can",
  },
  verdict: {
    usage: "--verdict <verdict>",
    help: "the review's result",
    choices: ["approve", "changes"],
  },
  waive: { usage: "--waive <why>", help: "answer it with a reason instead of a fix" },
  work: { usage: "--work <id>", help: "the work to use, by its ledger's folder name" },
};
