import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { FEES_WITH_A_GAP, LOAN, startedLoans } from "../../examples/loans.mjs";
import { Scenario } from "../../examples/scenario.mjs";
import { TOKEN } from "./fake-github.ts";
import { ACTION, pullOf, runAction } from "./runner.ts";
import {
  CONFIG,
  checkedOut,
  docsChange,
  honestLoans,
  onMain,
  opened,
  unrecordedChange,
} from "./stories.ts";

const onOrigin = (origin, options) => ({ payload: { pull_request: pullOf(origin) }, ...options });

describe("the Action, with its default inputs", () => {
  test("passes honest work on GitHub's test merge, and leaves the checkout as it was", async () => {
    const origin = onMain(honestLoans(), { "NEWS.md": "Main has moved\n" });
    const clone = checkedOut(origin);
    const { code, outputs, verdict, summary, errors } = await runAction(clone, onOrigin(origin));
    expect([code, errors, clone.git("status", "--porcelain")]).toEqual([0, [], ""]);
    expect(outputs).toMatchObject({ verdict: "pass", blocks: "0", warnings: "0" });
    expect(Object.keys(ACTION.outputs)).toEqual(expect.arrayContaining(Object.keys(outputs)));
    expect(verdict).toMatchObject({
      head: origin.git("rev-parse", "work"),
      tasks: [{ proof: "proven" }, { proof: "proven" }],
    });
    expect(readFileSync(outputs.markdown, "utf8").trim()).toBe(summary.trim());
    expect(summary.split("\n").slice(0, 5)).toEqual([
      "### ✅ This check passed",
      expect.stringContaining("2 of 2 changed functions are tested"),
      expect.stringMatching(/verified.*`node --test` \(3 tests passed\)/),
      expect.stringMatching(/Proven.*both tasks/),
      expect.stringMatching(/Only declared.*written first/),
    ]);
  });

  test("links to an untested function at the head commit, and marks its lines", async () => {
    const { tests, source } = FEES_WITH_A_GAP;
    const origin = startedLoans()
      .doTask(1, LOAN.tests, LOAN.source)
      .doTask(2, tests, source)
      .finish();
    const { code, summary, commands } = await runAction(checkedOut(origin), onOrigin(origin));
    const head = origin.git("rev-parse", "work");
    const url = `https://github.com/acme/library/blob/${head}/src/fee.js`;
    expect([code, ...summary.split("\n").slice(0, 2)]).toEqual([
      0,
      "### ⚠️ This check passed, with 1 thing to review",
      expect.stringContaining("3 of 4 changed functions are tested"),
    ]);
    expect(summary).toContain(`\`childFee\` in [\`src/fee.js:6-8\`](${url}#L6-L8)`);
    expect(commands.filter(({ title }) => title === "sp gate: untested-code")).toMatchObject([
      {
        name: "warning",
        file: "src/fee.js",
        line: "6",
        endLine: "8",
        message: expect.stringMatching(/gives a different value.*- 7: return fullFee/s),
      },
    ]);
  });

  test("blocks broken code, a file outside any task and an uncovered requirement", async () => {
    const scenario = honestLoans()
      .edit("src/fee.js", "20", "25")
      .edit("src/loan.js", "21", "20")
      .write({ "src/extra.js": "export {};\n" });
    scenario
      .edit("docs/spec.md", "\n\n## Acceptance", "\n- R3: A loan can be renewed.\n\n## Acceptance")
      .commit();
    const { code, blocks, commands } = await runAction(scenario);
    expect([code, blocks]).toEqual([
      1,
      ["stale-review", "suite-failed", "traceability", "untraced-file", "verify-failed"],
    ]);
    expect(commands).toContainEqual(
      expect.objectContaining({
        name: "error",
        title: "sp gate: untraced-file",
        file: "src/extra.js",
      }),
    );
  });

  test("marks each line on which a mutant survived, and explains what a mutant is", async () => {
    const scenario = honestLoans()
      .edit("test/fee.test.js", /assert\.deepEqual.*/, "lateFee(3);")
      .commit();
    const { commands, summary } = await runAction(scenario);
    const marked = commands.filter(({ title }) => title === "sp gate: mutants-survived");
    expect(marked.map(({ file, line }) => `${file}:${line}`).sort()).toEqual([
      "src/fee.js:2",
      "src/fee.js:3",
    ]);
    expect(summary.split("\n")[1]).toContain("mutants (small bugs that CI added on purpose)");
  });

  test("reports a damaged ledger at its path from the top of a monorepo", async () => {
    const scenario = Scenario.create({ [`packages/web/${CONFIG}`]: "testCommand: exit 0\n" });
    const ledger = "packages/web/.superpowers/ledger/work/events.jsonl";
    scenario.write({ [ledger]: '{"v":99}\n' }).commit();
    const { blocks, commands } = await runAction(scenario, {
      inputs: { "working-directory": "packages/web" },
    });
    expect(blocks).toEqual(["ledger-invalid"]);
    expect(commands.filter(({ name }) => name === "error")).toMatchObject([{ file: ledger }]);
  });
});

describe("the rules", () => {
  test("come from the base branch's current tip, not the event or a look-alike ref", async () => {
    const origin = docsChange();
    const [clone, options] = [checkedOut(origin), onOrigin(origin)];
    onMain(origin, { [CONFIG]: "testCommand: exit 1\n" });
    for (const ref of ["refs/tags/main", "refs/heads/main", "refs/remotes/origin/origin/main"])
      clone.git("update-ref", ref, "HEAD");
    const { verdict } = await runAction(clone, options);
    expect([verdict.runs[0].command, verdict.base]).toEqual([
      "exit 1",
      { name: "main", commit: origin.git("rev-parse", "main") },
    ]);
  });

  test("in a merge queue cover only the tests, and need no API", async () => {
    const { github, head, check } = await opened(unrecordedChange("gate:\n  approval: always\n"));
    const payload = {
      merge_group: { head_sha: head, base_sha: github.pull.base.sha, base_ref: "refs/heads/main" },
    };
    const { code, verdict } = await check({ event: "merge_group", payload });
    expect([code, verdict.runs, github.requests]).toMatchObject([0, [{ outcome: "passed" }], []]);
  });

  test("on a push come from the default branch, or from the input `base`", async () => {
    const scenario = unrecordedChange();
    const pushed = await runAction(scenario, {
      event: "push",
      payload: { repository: { default_branch: "main" } },
    });
    const named = await runAction(scenario, { inputs: { base: "HEAD" } });
    expect([pushed.blocks, named.blocks]).toEqual([["no-ledger", "passes-without-change"], []]);
  });
});

describe("a shallow clone with no merge base", () => {
  test("is deepened", async () => {
    const origin = onMain(unrecordedChange(), { "NEWS.md": "Main has moved\n" });
    const clone = checkedOut(origin, { shallow: true });
    expect((await runAction(clone, onOrigin(origin))).blocks).toContain("no-ledger");
  });

  test("is fetched without storing the token, and a failed fetch names the fix", async () => {
    const { scenario, github } = await opened(docsChange());
    const asked = [];
    const remote = createServer((request, response) => {
      asked.push(request.headers.authorization);
      response.writeHead(404).end();
    });
    await once(remote.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => remote.close());
    const server = `http://127.0.0.1:${remote.address().port}`;
    const clone = checkedOut(scenario, { shallow: true });
    clone.git("remote", "set-url", "origin", `${server}/acme/library`);
    const config = clone.read(".git/config");
    const { code, errors } = await runAction(clone, {
      github,
      env: { GITHUB_SERVER_URL: server, NO_PROXY: "127.0.0.1" },
    });
    expect([code, errors]).toEqual([1, [expect.stringContaining("`fetch-depth: 0`")]]);
    expect([asked, clone.read(".git/config")]).toEqual([
      [`basic ${btoa(`x-access-token:${TOKEN}`)}`],
      config,
    ]);
  });
});

describe("the pull request's code", () => {
  test("inherits no input, token or runner file, and cannot issue workflow commands", async () => {
    const noise =
      String.raw`printf '::error::forged\n  ::add-mask::x\n` +
      String.raw`see ##[warning]forged\r::notice::forged'`;
    const scenario = docsChange(
      "",
      `env > .git/seen; ${noise}; ${noise} >&2; ! grep -q lending README.md`,
    );
    const { github, check } = await opened(scenario);
    const env = {
      GITHUB_TOKEN: "a",
      GH_TOKEN: "b",
      ACTIONS_RUNTIME_TOKEN: "c",
      SP_ROBOREV_KEY: "d",
      KEPT: "yes",
    };
    const { commands, blocks, log } = await check({ env });
    expect(scenario.read(".git/seen")).toMatch(/^KEPT=yes$/m);
    expect(scenario.read(".git/seen")).not.toMatch(
      /^(INPUT_|ACTIONS_|SP_ROBOREV|G\w+_TOKEN|GITHUB_(OUTPUT|ENV|PATH|STATE|STEP|EVENT_PATH))/m,
    );
    expect([blocks, log, github.comments.length]).toEqual([
      ["suite-failed"],
      expect.stringContaining("\n::error::forged\n"),
      1,
    ]);
    expect(commands.filter(({ name }) => !/group$|^remove-matcher$/.test(name))).toMatchObject([
      { title: "sp gate: suite-failed" },
    ]);
  });

  test.each([
    ["pull_request_target", "all"],
    ["workflow_run", "run"],
  ])("is not run on %s in mode %s", async (event, mode) => {
    const scenario = docsChange("", "echo > .git/ran");
    const { code, errors } = await runAction(scenario, { event, inputs: { mode } });
    expect([code, existsSync(scenario.path(".git/ran"))]).toEqual([1, false]);
    expect(errors).toEqual([
      expect.stringContaining(`will not run a pull request's code on \`${event}\``),
    ]);
  });
});

describe("a step that is set up wrongly fails with one message and no stack trace", () => {
  let scenario;
  test.each([
    [{ inputs: { mode: "check" } }, "it takes one of: all, run, report, rerun"],
    [{ inputs: { shard: "1/2" } }, "`shard` only works with `mode: run`"],
    [{ inputs: { "working-directory": "web" } }, "check the input `working-directory`"],
    [{ payload: "{" }, "event cannot be read"],
    [{ payload: {} }, "does not say which commits to judge"],
    [{ env: { PATH: "" } }, "git was not found"],
  ])("%j", async (options, message) => {
    scenario ??= docsChange();
    const { code, errors, log, summary } = await runAction(scenario, options);
    expect([code, errors, summary]).toEqual([
      1,
      [expect.stringContaining(message)],
      expect.stringContaining("could not run"),
    ]);
    expect(log).not.toMatch(/^\s+at /m);
  });
});
