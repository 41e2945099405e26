// Ledgers made in memory, for the tests of the pure rules.

import { fold } from "../../src/ledger/fold.ts";
import { latestClaims } from "../../src/ledger/rules/claims.ts";
import { Event } from "../../src/model/events.ts";

export const RULES = {
  tdd: true,
  maxReviewRounds: 3,
  docsDir: "docs",
  riskPaths: {},
  paths: { tests: [], support: [], ignore: [] },
};
export const TEST = { "test/a.test.js": "t1" };
export const BOTH = { ...TEST, "src/a.js": "s1" };

const TASK = {
  title: "Do it",
  covers: [],
  verify: "verify",
  doneWhen: "",
  risk: "normal",
  testFirst: true,
  testFirstReason: null,
  depends: [],
  files: [],
  notes: "",
};

export function planOf(tasks = [{}], more = {}) {
  return {
    path: "plan.md",
    title: "Plan",
    testCommand: "suite",
    spec: null,
    tasks: tasks.map((task, index) => ({ ...TASK, id: index + 1, ...task })),
    ...more,
  };
}

/**
 * Builds a ledger. Each method adds an event for the task that `on` last selected, which starts as
 * task 1. File content is given as {path: fingerprint}.
 */
export class Story {
  events = [];
  task = 1;

  constructor(tasks, { rules, plan, id = "w", clock = 0 } = {}) {
    Object.assign(this, { id, clock });
    const origin = { base: null, branch: "work", commit: null };
    this.add({
      type: "start",
      plan: planOf(tasks, plan),
      rules: { ...RULES, ...rules },
      sha: "p1",
      specSha: null,
      ...origin,
    });
  }

  add(draft) {
    const n = ++this.clock;
    this.events.push(
      Event.parse({ v: 1, id: `${this.id}${n}`, n, ts: `t${n}`, task: this.task, ...draft }),
    );
    return this;
  }

  on(task) {
    return Object.assign(this, { task });
  }

  run(content, fields) {
    const quiet = {
      cmd: "verify",
      ms: 1,
      counts: null,
      why: [],
      match: null,
      found: [],
      failed: [],
      passed: [],
      namesEveryPass: false,
    };
    return this.add({ type: "run", ...quiet, seen: Object.entries(content), ...fields });
  }

  red(content = TEST, fields = {}) {
    return this.run(content, { expect: "fail", exit: 1, outcome: "failed", ...fields });
  }

  green(content = BOTH, fields = {}) {
    return this.run(content, { expect: "pass", exit: 0, outcome: "passed", ...fields });
  }

  review(verdict = "approve", { content = BOTH, ...fields } = {}) {
    return this.add({
      type: "review",
      verdict,
      by: "agent",
      findings: [],
      note: null,
      notChecked: [],
      seen: Object.entries(content),
      ...fields,
    });
  }

  rule(kind, by = "self", content = BOTH) {
    return this.add({
      type: "rule",
      kind,
      by,
      reason: `why ${kind}`,
      seen: Object.entries(content),
    });
  }

  prove(proof, content = BOTH) {
    return this.add({ type: "prove", proof, seen: Object.entries(content) });
  }

  done(content = BOTH) {
    return this.add({ type: "done", claims: Object.entries(content) });
  }

  /** An honest task, from red to done. */
  close(content = BOTH, by = "agent") {
    return this.red({}).green(content).review("approve", { content, by }).done(content);
  }

  reopen() {
    return this.add({ type: "reopen", reason: null });
  }

  sync(tasks, { rules, plan, reason = null, saw } = {}) {
    return this.add({
      type: "sync",
      plan: planOf(tasks, plan),
      rules: { ...RULES, ...rules },
      sha: "p2",
      specSha: "s2",
      saw: saw ?? this.events.filter(({ type }) => type === "sync").map(({ id }) => id),
      reason,
    });
  }

  finish(fields = {}) {
    return this.add({
      type: "finish",
      cmd: "suite",
      exit: 0,
      ms: 1,
      outcome: "passed",
      counts: null,
      why: [],
      planCommand: "suite",
      ...fields,
    });
  }

  get work() {
    return fold(this.id, this.events);
  }

  get first() {
    return this.work.tasks[0];
  }
}

export function treeOf(works, open = {}) {
  return { works, claims: latestClaims(works), open: Object.entries(open), moved: new Map() };
}
