import { expect, test } from "vitest";
import { fake, flawed, Story } from "./story.ts";

const begin = (context, options) => Story.begin(context, fake(), options);

async function completeTask(story, id, text = "1\n") {
  story.commit({ [`src/part${id}.js`]: text });
  await story.close(id);
}

test("in batch mode, next waits after each batch and finish for the rest", async (context) => {
  const story = await begin(context, { kind: "plan", settings: "mode: batch, batchSize: 2" });
  await completeTask(story, 1);
  await story.must("next");
  await completeTask(story, 2);
  expect(await story.sp("next")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("a batch of 2 tasks"),
  });
  await story.must("checkpoint");
  await story.must("next");
  await completeTask(story, 3);
  expect((await story.sp("finish")).stderr).toContain(
    "this change to src/part3.js; run `sp checkpoint`",
  );
  await story.must("checkpoint");
  await story.must("finish");
  expect((await story.must("show", 2)).stdout).toContain("job 1");
  const refs = story.repo.git("rev-parse", "main", "HEAD~1", "HEAD").split("\n");
  expect((await story.jobs()).map((job) => job.git_ref)).toEqual([
    `${refs[0]}..${refs[1]}`,
    refs[2],
  ]);
});

test("in branch mode only finish waits, and `ci: live` uses the local daemon", async (context) => {
  const story = await begin(context, { settings: "mode: branch, ci: live" });
  story.repo.write({ "src/fee.js": "1\n" });
  await story.close();
  expect((await story.sp("finish")).stderr).toContain("src/fee.js is not committed");
  story.commit({});
  await story.must("checkpoint");
  await story.must("finish");
  story.commit({}, "Finish");
  expect(await story.json("gate")).toMatchObject({ code: 0, roborev: { standing: "verified" } });
});

test("another task's uncommitted file does not block a checkpoint", async (context) => {
  const story = await begin(context, { kind: "plan" });
  story.commit({ "src/part1.js": "1\n" });
  story.repo.write({ "src/part2.js": "2\n" });
  await story.must("test", 2, "--expect", "pass");
  await story.must("checkpoint", 1);
  await story.close(1);
  expect((await story.checkpoint(2)).problems).toEqual([
    expect.stringContaining("src/part2.js is not committed"),
  ]);
});

test("a skip lasts until the next edit, and the gate blocks on it", async (context) => {
  const story = await begin(context);
  story.commit({ "src/fee.js": "1\n" });
  expect((await story.sp("checkpoint", "--skip", " ")).code).toBe(2);
  await story.must("checkpoint", "--skip", "an earlier try");
  story.commit({ "src/fee.js": "2\n" });
  expect((await story.sp("test", 1, "--expect", "pass")).stdout).toContain("sp checkpoint 1");
  await story.must("checkpoint", 1, "--skip", "the reviewer is down");
  await story.finish();
  expect(story.daemon.requests).toEqual([]);
  const { findings } = await story.gate();
  expect(findings.at(-1)).toMatchObject({
    rule: "roborev-uncovered",
    level: "block",
    message: expect.stringMatching(/the reviewer is down/),
  });
  expect((await story.must("stats")).stdout).toContain("checkpoint skipped (the reviewer is down)");
  await story.must("checkpoint");
  story.commit({}, "Ledger");
  expect((await story.gate()).findings).toEqual([]);
});

test("after a timeout, the next checkpoint waits for the same job", async (context) => {
  const story = await begin(context, { settings: "timeoutSeconds: 1" });
  story.script("hold").commit({ "src/fee.js": "1\n" });
  expect(await story.checkpoint()).toMatchObject({
    code: 1,
    problems: [
      expect.stringMatching(/job 1 is still running/),
      expect.stringMatching(/timeoutSeconds/),
    ],
  });
  expect((await story.json("status")).roborev).toMatchObject({ source: "daemon", pending: [1] });
  expect(await story.script("hold", null).checkpoint()).toMatchObject({ code: 0, jobs: [1] });
});

test("a fix whose review fails is refused, and a failed rerun loses nothing", async (context) => {
  const story = await begin(context);
  story.commit({ "src/fee.js": flawed("high") });
  const [{ id }] = (await story.checkpoint()).findings;
  story.script("outage").commit({ "src/fee.js": "1\n" });
  expect(await story.sp("respond", id, "--fixed")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/job 2 failed/),
  });
  expect(await story.comments(1)).toEqual([]);
  await story.api("job/rerun", { job_id: 1 });
  await story.ended(1);
  const { findings } = await story.script("outage", null).checkpoint();
  expect(findings).toMatchObject([{ id }, { repeats: id }]);
});

test("checkpoint and respond refuse arguments that cannot work", async (context) => {
  const story = await begin(context, { kind: "no sp" });
  expect((await story.sp("checkpoint")).stderr).toContain("no commit of its own");
  for (const flags of [
    [],
    ["--fixed", "--waive", "both"],
    ["--waive", "not known"],
    ["--waive", "not so", "--reason", "a fix"],
    ["--fixed", "--severity", "high"],
    ["--waive", "long ".repeat(200)],
  ]) {
    expect((await story.sp("respond", "f-0000000", ...flags)).code).toBe(2);
  }
  expect((await story.sp("checkpoint", "--skip", "nowhere to record it")).code).toBe(2);
});

test("on the base branch, only the last commit counts without --base", async (context) => {
  const story = await begin(context, { kind: "no sp" });
  story.repo.git("switch", "-q", "main");
  story.commit({ a: flawed("high") });
  story.commit({ b: "b" });
  expect(await story.sp("checkpoint")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/only the last commit counts/),
  });
  expect(await story.checkpoint("--base", "HEAD~2")).toMatchObject({ code: 1, jobs: [1, 2] });
});

test("--base cannot narrow what a work's checkpoint covers", async (context) => {
  const story = await begin(context);
  story.commit({ a: flawed("high") });
  story.commit({ a: `${flawed("high")}more\n` });
  expect(await story.sp("checkpoint", "--base", "HEAD~1")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/leave out `--base`/),
  });
});

test("secrets, absolute paths and control codes are removed from findings", async (context) => {
  const story = await begin(context);
  const token = `ghp_${"a1B2".repeat(9)}`;
  story
    .script("reply", `- High: \x1b[31m${token} is in ${story.repo.path("src/fee.js")}:1\n`)
    .commit({ "src/fee.js": "1\n" });
  const [{ id, problem }] = (await story.checkpoint()).findings;
  expect(problem).toBe("[redacted] is in src/fee.js:1");
  await story.must("respond", id, "--waive", `${token} is revoked`);
  await story.finish();
  const written = story.repo.git("show", "HEAD") + (await story.comments(1));
  expect(written).toContain("[redacted] is revoked");
  for (const text of [token, story.repo.dir, "\\u001b"]) expect(written).not.toContain(text);
});

test("the base's config decides, and only docs need no checkpoint", async (context) => {
  const story = await begin(context, { kind: "no work" });
  story.commit({ "README.md": "Fees.\n" });
  expect(await story.gate()).toMatchObject({ blocks: [], standing: "not-checked" });
  story.commit({ "package.json": "{}\n", "package-lock.json": "{}\n" });
  expect((await story.gate()).findings).toMatchObject([{ level: "warn", path: "package.json" }]);
  story.commit({ Dockerfile: "FROM node\n" });
  expect((await story.gate()).findings).toMatchObject([
    {
      level: "block",
      path: "Dockerfile",
      fix: expect.stringMatching(/a maintainer can.*override/),
    },
  ]);
  story.repo.edit(".superpowers/config.yml", "enabled: true", "enabled: false");
  story.commit({ "src/fee.js": "1\n" });
  expect((await story.gate()).blocks).toEqual(["roborev-uncovered"]);
  story.repo.git("branch", "-f", "main");
  story.commit({ "src/fee.js": "2\n" });
  expect(
    (await story.in(story.repo.at(".", { SP_ROBOREV_URL: story.daemon.url })).json("gate")).roborev,
  ).toBeNull();
  expect(story.daemon.requests).toEqual([]);
});

test("redaction removes secrets from answers, but keeps their finding ids", async (context) => {
  const story = await begin(context, { kind: "no sp" });
  story.commit({ "src/fee.js": flawed("high").repeat(40) });
  const { findings } = await story.checkpoint();
  const token = `ghp_${"a1B2".repeat(9)}`;
  for (const { id } of findings) {
    const comment = `Finding ${id} is waived (commit ${"0a".repeat(20)}): ${token} is revoked`;
    await story.api("comment", { job_id: 1, commenter: "sp", comment });
  }
  const { code, resolved } = await story.checkpoint();
  expect(code).toBe(0);
  expect(resolved.map(({ reason }) => reason)).toEqual(Array(40).fill("[redacted] is revoked"));
});

test("a checkpoint prints a finding's suggested fix on its own line", async (context) => {
  const story = await begin(context, { kind: "no sp" });
  story.commit({ "src/fee.js": flawed("high") });
  expect((await story.sp("checkpoint")).stdout).toContain("(job 1)\n  Suggested: Fix it.\n");
});
