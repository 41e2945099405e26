import { finishedLoans } from "../../examples/loans.mjs";
import { Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { FakeGitHub } from "./fake-github.ts";
import { pullOf, runAction } from "./runner.ts";

export const CONFIG = ".superpowers/config.yml";
let loans;

/** The example feature, honestly done. */
export function honestLoans() {
  loans ??= finishedLoans();
  return loans.copy();
}

/** A docs-only branch with an instant test suite. It passes unless `config` asks for more. */
export function docsChange(config = "", suite = "exit 0") {
  const scenario = Scenario.create(
    { "README.md": "A library\n" },
    `testCommand: ${JSON.stringify(suite)}\n${config}`,
  );
  return scenario.write({ "README.md": "A lending library\n" }).commit("Say what it is");
}

/** The same, blocked by `no-ledger`. */
export function unrecordedChange(config, suite) {
  return docsChange(config, suite)
    .write({ "src/fee.js": "export const fee = 20;\n" })
    .commit("Add a fee");
}

/** A fake GitHub with the scenario's pull request, and a function that runs the Action on it. */
export async function opened(scenario, root) {
  const github = await FakeGitHub.start(pullOf(scenario), root);
  return {
    github,
    scenario,
    head: github.pull.head.sha,
    check: (options) => runAction(scenario, { github, ...options }),
  };
}

/** A clone as actions/checkout leaves it: on GitHub's test merge, with a detached HEAD. */
export function checkedOut(origin, { shallow = false } = {}) {
  origin.git("switch", "-q", "--detach", "main");
  origin.git("merge", "-q", "--no-ff", "-m", "Test merge", "work");
  origin.git("update-ref", "refs/pull/7/merge", "HEAD");
  origin.git("switch", "-q", "work");
  const clone = new Scenario(scratchFolder());
  clone.git("init", "-q", "--template=");
  clone.git("remote", "add", "origin", origin.dir);
  const more = shallow ? "--depth=1" : "+refs/heads/*:refs/remotes/origin/*";
  clone.git("fetch", "-q", "origin", "+refs/pull/7/merge:refs/remotes/pull/7/merge", more);
  clone.git("switch", "-q", "--detach", "refs/remotes/pull/7/merge");
  return clone;
}

/** Commits files on `main`, and goes back to the branch. */
export function onMain(scenario, files) {
  scenario.git("switch", "-q", "main");
  scenario.write(files).commit("Move main").git("switch", "-q", "work");
  return scenario;
}
