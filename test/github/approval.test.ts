import { describe, expect, test } from "vitest";
import { TOKEN } from "./fake-github.ts";
import { runAction } from "./runner.ts";
import { checkedOut, docsChange, opened, unrecordedChange } from "./stories.ts";

const ALWAYS = "gate:\n  approval: always\n";
let docs;
const needingApproval = () => {
  docs ??= docsChange(ALWAYS);
  return opened(docs);
};

describe("approvals", () => {
  test("a late approval passes the re-run check, until it is dismissed", async () => {
    const { github, check } = await needingApproval();
    expect((await check()).blocks).toEqual(["approval-missing"]);
    github.review("colleague", "APPROVED");
    expect(await check()).toMatchObject({ code: 0, verdict: { approval: { by: "colleague" } } });
    github.reviews[0].state = "DISMISSED";
    expect(await check()).toMatchObject({ code: 1, blocks: ["approval-missing"] });
    expect(github.comments).toHaveLength(1);
  });

  test("strangers, bots, deleted users and approvals of older commits do not count", async () => {
    const { github, check } = await needingApproval();
    github.permissions["ci[bot]"] = "write";
    for (const by of ["stranger", "unknown", "ci[bot]", null, "author"])
      github.review(by, "APPROVED");
    github
      .review("colleague", "APPROVED", github.pull.base.sha)
      .review("maintainer", "APPROVED", null);
    expect(await check()).toMatchObject({ blocks: ["approval-missing"], warnings: [] });
  });

  test("an approval is found after 120 by strangers, a rate limit and a 502", async () => {
    const { github, check } = await needingApproval();
    for (let n = 0; n < 120; n++) github.review(`stranger-${n}`, "APPROVED");
    github.review("maintainer", "APPROVED").reviews.at(-1).author_association = "MEMBER";
    github
      .fail(/reviews/, 429, { times: 1, headers: { "retry-after": "0" } })
      .fail(/permission/, 502, { times: 1 });
    expect((await check()).code).toBe(0);
    expect(new Set(github.requests.filter((line) => line.endsWith("permission"))).size).toBe(1);
  });

  test("the rule blocks when access cannot be read, and when there is no token", async () => {
    const { github, scenario, check } = await needingApproval();
    github.review("colleague", "APPROVED").fail(/permission/, 403);
    expect((await check()).errors).toEqual([
      expect.stringMatching(/could not be read: GitHub answered 403/),
    ]);
    expect((await runAction(scenario)).errors).toEqual([
      expect.stringMatching(/could not be read.*github-token/),
    ]);
  });
});

describe("the override", () => {
  test("applies to one commit only, and comes first in the report", async () => {
    const { github, scenario, head, check } = await opened(unrecordedChange());
    github.comment("maintainer", `/sp override ${head} Production is down`);
    const lifted = await check();
    expect(lifted.code).toBe(0);
    expect(lifted.summary).toMatch(
      /^### .*only because maintainer overrode.*\n.*Production is down/,
    );
    github.pull.head.sha = scenario.commit("More").git("rev-parse", "HEAD");
    expect((await check()).blocks).toContain("no-ledger");
  });

  test("does not count from a stranger, a bot, or a comment that was edited", async () => {
    const { github, head, check } = await opened(unrecordedChange());
    github.permissions["ci[bot]"] = "write";
    const words = `/sp override ${head} Trust me`;
    github
      .comment("stranger", words)
      .comment("ci[bot]", words)
      .comment("maintainer", words, { edited: true });
    const { blocks, summary } = await check();
    expect(blocks).toContain("no-ledger");
    expect(summary).toContain("The override by maintainer does not count: the comment was edited");
  });
});

describe("sp gate", () => {
  const gate = async (scenario, github, ...args) => {
    const env = { ...github.env, GH_TOKEN: TOKEN };
    const ran = await scenario.at(".", env).start("gate", "--json", ...args);
    return { ...ran, verdict: ran.stdout && JSON.parse(ran.stdout) };
  };

  test("says that it did not look for an approval, without blocking", () => {
    const { code, stdout } = docsChange(ALWAYS).sp("gate");
    expect(code).toBe(0);
    expect(stdout).toMatch(/warn not-checked: An approval on GitHub is needed.*\n.*sp gate --pr/);
  });

  test("with --pr reads approvals under a test merge, and blocks if GitHub fails", async () => {
    const { github, scenario } = await opened(docsChange(ALWAYS));
    const clone = checkedOut(scenario);
    clone.git("remote", "set-url", "origin", "git@git.example.com:acme/library.git");
    expect((await gate(clone, github, "--pr", 7)).verdict.findings).toMatchObject([
      { rule: "approval-missing" },
    ]);
    github.review("colleague", "APPROVED");
    expect(await gate(clone, github, "--pr", 7)).toMatchObject({
      code: 0,
      verdict: { head: github.pull.head.sha },
    });
    expect(await gate(clone, github, "--pr", 8)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no pull request 8"),
    });
    github.fail(/./, 401, { message: "Bad credentials" });
    expect((await gate(clone, github, "--pr", 7)).verdict.findings).toMatchObject([
      {
        rule: "approval-missing",
        level: "block",
        message: expect.stringContaining("401 Bad credentials"),
      },
    ]);
    expect(github.comments).toEqual([]);
  });

  test("with --pr needs a token and a repository, and only contacts a named server", async () => {
    const { github, scenario } = await opened(docsChange());
    expect(scenario.sp("gate", "--pr", 7)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("GH_TOKEN"),
    });
    expect((await gate(scenario, github, "--pr", 7)).stderr).toContain("set GITHUB_REPOSITORY");
    scenario.git("remote", "add", "origin", `${github.server}/acme/library.git`);
    expect((await gate(scenario, {}, "--pr", 7)).stderr).toContain("set GITHUB_API_URL");
    expect(github.requests).toEqual([]);
  });

  test("keeps tokens from commands, and says on stderr what it leaves out", async () => {
    const scenario = docsChange("", 'test -z "$GH_TOKEN$SP_ROBOREV_KEY$ALIAS"').write({
      "draft.js": "",
    });
    const withSecrets = scenario.at(".", { SP_ROBOREV_KEY: "key", ALIAS: `Bearer ${TOKEN}` });
    const { code, stderr, verdict } = await gate(withSecrets, {}, "--shard", "1/1");
    expect([code, verdict.runs.length, verdict.shard]).toEqual([0, 1, { index: 1, count: 1 }]);
    expect(stderr).toMatch(/uncommitted: draft\.js\n.*partial/);
    expect(scenario.sp("gate", "--shard", "3/2")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("such as 2/3"),
    });
  });
});
