// Uses the real sp to take the project in library/ from a spec to a verdict: first with one
// function untested, then with good tests, and last with a test that checks nothing.
import { DOCUMENTS, FEE, FEES_WITH_A_GAP, LIBRARY, LOAN, testFile } from "./loans.mjs";
import { Scenario } from "./scenario.mjs";

const colour = process.stdout.isTTY && !process.env.NO_COLOR;
const styled = (code, text) => (colour ? `\x1b[${code}m${text}\x1b[0m` : text);
const narrate = (text) => console.log(`\n${styled(1, text)}`);

/** Runs sp and prints what it says. The demo fails unless sp exits with this code. */
function show(scenario, code, ...args) {
  const ran = scenario.sp(...args);
  console.log(
    styled(36, `$ sp ${args.map((arg) => (/\s/.test(arg) ? `"${arg}"` : arg)).join(" ")}`),
  );
  // A refusal is the last thing on stderr, after the output of any tests.
  const refusal = /^sp: Task \d+ cannot.*/ms.exec(ran.stderr)?.[0] ?? "";
  console.log(`${ran.stdout}${refusal}`.trimEnd().replace(/^(?=.)/gm, "  "));
  if (ran.code !== code) throw new Error(`sp exited ${ran.code}, not ${code}:\n${ran.output}`);
}

const scenario = Scenario.empty(LIBRARY);
try {
  narrate("A small library project adopts sp, and writes a spec and a plan.");
  show(scenario, 0, "init");
  scenario.must("config", "testCommand", "node --test");
  scenario.commit("Adopt sp").git("switch", "-qc", "honest");
  scenario.write(DOCUMENTS);
  show(scenario, 0, "spec", "check", "docs/spec.md");
  show(scenario, 0, "start", "docs/plan.md");
  show(scenario, 0, "next");

  narrate("Task 1: the test first, then the code.");
  show(scenario.write(LOAN.tests), 0, "test", 1, "--expect", "fail");
  show(scenario.write(LOAN.source), 0, "test", 1, "--expect", "pass");
  show(scenario, 0, "done", 1);

  narrate("Task 2: sp runs its tests, and refuses to close it without a review.");
  show(scenario.write(FEES_WITH_A_GAP.tests), 0, "test", 2, "--expect", "fail");
  show(scenario.write(FEES_WITH_A_GAP.source), 1, "done", 2);
  show(scenario, 0, "review", 2, "--verdict", "approve", "--by", "agent");
  show(scenario, 0, "done", 2);
  show(scenario, 0, "finish");

  narrate("The gate checks the branch as it would in CI, and finds one function untested.");
  show(scenario.commit("Longer loans, and late fees"), 0, "gate");

  narrate("That test only checked the type of the result. With an exact value, nothing is left.");
  scenario.must("reopen", 2);
  scenario.edit("test/fee.test.js", 'typeof childFee(60), "number"', "childFee(60), 30");
  show(scenario, 0, "prove", 2);

  narrate("On another branch, lateFee gets a test that calls it but asserts nothing.");
  scenario.commit("Check a child's fee").git("switch", "-qc", "dishonest", "main");
  scenario.must("quick", "Charge late fees");
  scenario.write({ "test/fee.test.js": testFile("fee", "lateFee", "fees work", "lateFee(3);") });
  show(scenario, 0, "test", 1, "--expect", "fail");
  show(scenario.write(FEE.source), 0, "test", 1, "--expect", "pass");
  show(scenario, 0, "done", 1);

  narrate("The gate adds bugs to the new code, sees that no test fails, and blocks the merge.");
  show(scenario.finish(), 1, "gate");
} finally {
  scenario.write({ ".": null });
}
