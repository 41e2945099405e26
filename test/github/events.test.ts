import { expect, test } from "vitest";
import { pullOf, runAction } from "./runner.ts";
import { checkedOut, docsChange, onMain, opened } from "./stories.ts";

test("a test merge with the pull request's former base is refused", async () => {
  const origin = docsChange();
  origin.git("branch", "release", "main");
  const clone = checkedOut(onMain(origin, { "NEWS.md": "Only main has this\n" }));
  const pull = pullOf(origin, "work", "release");
  pull.base.ref = "release";
  expect(await runAction(clone, { payload: { pull_request: pull } })).toMatchObject({
    code: 1,
    errors: [expect.stringMatching(/test merge was not made with release.*push a commit/)],
  });
});

test("editing a closed or merged pull request leaves its report alone", async () => {
  const { github, scenario, check } = await opened(docsChange());
  await check();
  const reports = structuredClone(github.comments);
  expect(reports).toMatchObject([{ body: expect.stringContaining("passed") }]);
  // The checkout no longer has the pull request's head.
  scenario.git("switch", "-q", "main");
  github.pull.state = "closed";
  expect([(await check()).code, github.comments]).toEqual([1, reports]);
  github.pull.merged = true;
  expect([(await check()).code, github.comments]).toEqual([0, reports]);
});

test("the set-up actions' problem matchers are removed before any command runs", async () => {
  const { commands } = await runAction(docsChange());
  const before = commands.slice(
    0,
    commands.findIndex(({ name }) => name === "group"),
  );
  expect(before.filter(({ name }) => name === "remove-matcher").map(({ owner }) => owner)).toEqual(
    expect.arrayContaining(["tsc", "eslint-stylish", "python", "go", "java"]),
  );
});
