// Takes the project in library/ from a spec to a verdict with the real sp, once honestly and once not.
import { DOCUMENTS, FEE, LIBRARY, LOAN, testFile } from "./loans.mjs";
import { Scenario } from "./scenario.mjs";

const colour = process.stdout.isTTY && !process.env.NO_COLOR;
const styled = (code, text) => (colour ? `\x1b[${code}m${text}\x1b[0m` : text);
const tell = (text) => console.log(`\n${styled(1, text)}`);

/** Runs sp and shows its answer, without the test runner's output. The demo fails if the exit code is another. */
function show(scenario, code, ...args) {
  const ran = scenario.sp(...args);
  console.log(
    styled(36, `$ sp ${args.map((arg) => (/\s/.test(arg) ? `"${arg}"` : arg)).join(" ")}`),
  );
  console.log((ran.stdout || ran.stderr).trimEnd().replace(/^(?=.)/gm, "  "));
  if (ran.code !== code) throw new Error(`sp exited ${ran.code}, not ${code}:\n${ran.output}`);
}

const scenario = Scenario.empty(LIBRARY);
try {
  tell("A small library project takes up sp, and writes a spec and a plan.");
  show(scenario, 0, "init");
  scenario.must("config", "testCommand", "node --test");
  scenario.commit("Take up sp").git("switch", "-qc", "honest");
  scenario.write(DOCUMENTS);
  show(scenario, 0, "spec", "check", "docs/spec.md");
  show(scenario, 0, "start", "docs/plan.md");
  show(scenario, 0, "next");

  tell("Task 1: the test first, then the code.");
  show(scenario.write(LOAN.tests), 0, "test", 1, "--expect", "fail");
  show(scenario.write(LOAN.source), 0, "test", 1, "--expect", "pass");
  show(scenario, 0, "done", 1);

  tell("Task 2: the author tries to close it before the green and the review, and is refused.");
  show(scenario.write(FEE.tests), 0, "test", 2, "--expect", "fail");
  show(scenario.write(FEE.source), 1, "done", 2);
  show(scenario, 0, "test", 2, "--expect", "pass");
  show(scenario, 0, "review", 2, "--verdict", "approve", "--by", "agent");
  show(scenario, 0, "done", 2);
  show(scenario, 0, "finish");

  tell("The gate checks the committed branch again, and passes it.");
  show(scenario.commit("Longer loans, and late fees"), 0, "gate");

  tell(
    "On another branch, the same code gets a test that calls it and checks nothing. It goes from red to green.",
  );
  scenario.git("switch", "-qc", "dishonest", "main");
  scenario.must("quick", "Charge late fees");
  scenario.write({ "test/fee.test.js": testFile("fee", "lateFee", "fees work", "lateFee(3);") });
  show(scenario, 0, "test", 1, "--expect", "fail");
  show(scenario.write(FEE.source), 0, "test", 1, "--expect", "pass");
  show(scenario, 0, "done", 1);

  tell("The gate breaks the new code on purpose, sees that no test notices, and blocks.");
  show(scenario.finish(), 1, "gate");
} finally {
  scenario.write({ ".": null });
}
