export const HEAD = "c0ffee1".padEnd(40, "0");

export function task(id, more) {
  return {
    work: "w",
    id,
    title: `Charge the fee for case ${id}`,
    status: "done",
    risk: "normal",
    covers: [`R${id}`],
    verify: `npm test -- fee-${id}`,
    files: {
      source: [`src/fees/case-${id}.js`],
      test: [`test/fees/case-${id}.test.js`],
      support: [],
    },
    unlisted: [],
    ownTests: [`case ${id} costs what the tariff says`],
    testFirst: "test-first",
    testFirstReason: null,
    review: { approved: true, by: "agent", rounds: 1, accepted: null },
    deferred: null,
    mutantsAccepted: null,
    proof: "proven",
    proofNote: "1 test fails on the old code",
    ...more,
  };
}

export function finding(level, rule, more) {
  return { level, rule, message: `Something about ${rule}`, fix: `Fix ${rule}`, ...more };
}

export function changedFunction(name, status, more) {
  const place = { work: "w", task: 1, path: "src/fee.js", line: 5, endLine: 8 };
  return { ...place, name, status, changedLines: 2, ...more };
}

/** A verdict on `tasks`, whose commands all passed. */
export function verdictOf(tasks, findings = [], more = {}) {
  const run = (command, passed) => ({
    command,
    outcome: "passed",
    counts: { passed, failed: 0, skipped: 0 },
    ms: 1200,
  });
  const requirements = tasks.map(({ id }) => ({
    id: `R${id}`,
    text: `A member who is late in case ${id} pays by the tariff.`,
  }));
  return {
    version: 1,
    verdict: findings.some(({ level }) => level === "block") ? "blocked" : "pass",
    base: { name: "main", commit: "b".repeat(40) },
    head: HEAD,
    rules: "all",
    shard: null,
    findings,
    approval: null,
    override: null,
    works: [{ id: "w", title: "Fees", requirements }],
    tasks,
    functions: [],
    runs: [
      { ...run("npm test", 40), isSuite: true },
      ...tasks.map(({ verify }) => ({ ...run(verify, 1), isSuite: false })),
    ],
    roborev: null,
    ...more,
  };
}
