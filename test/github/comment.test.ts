import { describe, expect, test } from "vitest";
import { docsChange, opened, unrecordedChange } from "./stories.ts";

const MARKER = "\n\n<!-- sp gate: . -->";
const PASSED = /^### ✅ This check passed/;
const bodies = (github) => github.comments.map(({ body }) => body);
let docs;
const passing = (root) => {
  docs ??= docsChange();
  return opened(docs, root);
};

describe("the pull request's comment", () => {
  test("is created once, and updated in five requests after an approval", async () => {
    const { github, check } = await passing();
    const first = await check();
    expect(bodies(github)).toEqual([`${first.summary.trim()}${MARKER}`]);
    github.review("colleague", "APPROVED").requests = [];
    expect((await check()).code).toBe(0);
    expect(bodies(github)).toEqual([expect.stringContaining("colleague approved this commit")]);
    expect(github.requests).toEqual([
      "GET /repos/acme/library/pulls/7/reviews",
      "GET /repos/acme/library/issues/7/comments",
      "GET /repos/acme/library/collaborators/colleague/permission",
      "GET /repos/acme/library/pulls/7",
      "PATCH /repos/acme/library/issues/comments/1",
    ]);
  });

  test("shrinks to fit 65,536 characters, while the summary keeps the whole report", async () => {
    const scenario = docsChange();
    scenario.git("config", "core.longpaths", "true");
    const broken = Array.from({ length: 260 }, (_, n) => [
      `.superpowers/ledger/${"w".repeat(200)}-${n}/events.jsonl`,
      "?\n",
    ]);
    const { github, check } = await opened(scenario.write(Object.fromEntries(broken)).commit());
    const { code, summary } = await check();
    expect([code, summary.length > 65_536, summary.includes("did not fit")]).toEqual([
      1,
      true,
      false,
    ]);
    expect(bodies(github)).toEqual([
      expect.stringMatching(/^### ❌ Do not merge: blocked by 260 problems[\s\S]*more did not fit/),
    ]);
  });

  test("is only a warning with a fork's or Dependabot's read-only token", async () => {
    const { github, check } = await passing();
    github.readOnly = true;
    const { code, warnings, summary } = await check();
    expect([code, github.comments]).toEqual([0, []]);
    expect(warnings).toEqual([expect.stringMatching(/not posted.*403.*pull-requests: write/)]);
    expect(summary).toMatch(PASSED);
  });

  test.each(["release-bot", "acme-ci[bot]"])(
    "is found again with the token of %s, even if others paste the marker",
    async (login) => {
      const { github, check } = await passing();
      github.login = login;
      github
        .comment("stranger", `Mine${MARKER}`)
        .comment("echo[bot]", `Echo${MARKER}`)
        .comment(login, `Old${MARKER}`);
      await check();
      expect(bodies(github)).toEqual([
        `Mine${MARKER}`,
        `Echo${MARKER}`,
        expect.stringMatching(PASSED),
      ]);
    },
  );

  test("never replaces a comment with a pasted marker, or another project's", async () => {
    const { github, check } = await passing();
    const others = [`Mine${MARKER}`, "Theirs\n\n<!-- sp gate: packages%2Fweb%2F -->"];
    github.comment("stranger", others[0]).comment("github-actions[bot]", others[1]);
    await check();
    expect(bodies(github)).toEqual([...others, expect.stringMatching(PASSED)]);
  });

  test("is not created twice when GitHub answers 502 after creating it", async () => {
    const { github, check } = await passing();
    github.fail(/^POST/, 502, { times: 1, after: true });
    expect((await check()).warnings).toEqual([]);
    expect(bodies(github)).toEqual([expect.stringMatching(PASSED)]);
  });

  test("is created again if it was deleted in the meantime, after a rate limit ends", async () => {
    const { github, check } = await passing();
    github.comment(github.login, `Old${MARKER}`).fail(/^PATCH/, 404);
    github.fail(/^POST/, 403, {
      times: 1,
      message: "secondary rate limit",
      headers: { "retry-after": "0" },
    });
    expect((await check()).warnings).toEqual([]);
    expect(bodies(github).at(-1)).toMatch(PASSED);
  });

  test("is found past the first 100 comments, on GitHub Enterprise Server", async () => {
    const { github, check } = await passing("/api/v3");
    github.login = "acme-ci[bot]";
    for (let n = 0; n < 120; n++) github.comment("stranger", `Comment ${n}`);
    github.comment(github.login, `Old${MARKER}`);
    await check();
    expect(bodies(github).slice(120)).toEqual([
      expect.stringContaining(`(${github.server}/acme/library/actions/runs/99)`),
    ]);
    expect(github.requests).toContain("POST /api/graphql");
  });

  test("is left alone by a run for an older commit, and when it is turned off", async () => {
    const { github, check } = await passing();
    await check({ inputs: { comment: "false" } });
    const payload = { pull_request: structuredClone(github.pull) };
    github.pull.head.sha = "f".repeat(40);
    expect((await check({ payload })).code).toBe(0);
    expect(github.comments).toEqual([]);
  });

  test("stops reporting a pass once the gate cannot run", async () => {
    const { github, scenario, check } = await opened(unrecordedChange());
    github.comment(github.login, `### ✅ This check passed${MARKER}`);
    scenario.git("switch", "-q", "main");
    const { code, outputs } = await check();
    expect([code, outputs.verdict]).toEqual([1, "blocked"]);
    expect(bodies(github)).toEqual([
      expect.stringMatching(/^### ❌ .*could not run\n.*does not contain the commit to judge/),
    ]);
  });

  test("is only a warning when the API is unreachable or rate-limited", async () => {
    const { github, check } = await passing();
    const reset = String(Math.round(Date.now() / 1000) + 3000);
    github.fail(/./, 403, {
      headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset },
    });
    const limited = await check();
    expect([limited.code, github.requests.length]).toEqual([0, 1]);
    expect(limited.warnings.at(-1)).toMatch(
      /not posted: GitHub's rate limit lasts for \d+ more seconds/,
    );
    github.stop();
    const offline = await check();
    expect([offline.code, offline.warnings.at(-1)]).toEqual([
      0,
      expect.stringMatching(/not posted.*cannot be reached/),
    ]);
  });
});
