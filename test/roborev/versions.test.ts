import { expect, test } from "vitest";
import { fake, flawed, Story } from "./story.ts";

const PROMPT = "a long prompt ".repeat(100);

function addUnrelatedJobs(daemon, count, repo_path) {
  for (let index = 0; index < count; index++) {
    const git_ref = index.toString(16).padStart(40, "0");
    daemon.add({
      git_ref,
      branch: "other",
      repo_path,
      prompt: PROMPT,
      result: [{ severity: "high", problem: "old" }],
    });
  }
}

test("a panel is answered through its parent, with structured findings", async (context) => {
  const story = await Story.begin(context, fake({ version: "0.76", panel: true }));
  story.commit({ "src/fee.js": flawed("high") + flawed("low", "a typo") });
  const { code, findings } = await story.checkpoint();
  expect({ code, findings }).toMatchObject({
    code: 1,
    findings: [{ job: 3, blocking: true }, { blocking: false }],
  });
  expect(await story.json("respond", findings[0].id, "--waive", "capped upstream")).toMatchObject({
    closed: true,
  });
  expect(await story.checkpoint()).toMatchObject({
    code: 0,
    jobs: [3],
    findings: [{ problem: "a typo" }],
  });
  expect(story.daemon.jobs.map(({ review }) => review.closed)).toEqual([false, false, true]);
});

test("only a general review covers a commit, and only if it shows a diff", async (context) => {
  const story = await Story.begin(context, fake({ version: "0.76" }), { kind: "no work" });
  const job = { git_ref: story.commit({ "src/a.js": "1\n" }), result: [], prompt: "In a file." };
  for (const review_type of ["lookahead", "test-value", "ours"])
    story.daemon.add({ ...job, review_type });
  expect((await story.liveGate()).blocks).toEqual(["roborev-uncovered"]);
  story.daemon.add({ ...job, review_type: "exhaustive" });
  expect(await story.liveGate()).toMatchObject({ blocks: [], standing: "declared" });
  story.commit({ ".roborev.toml": 'exclude_patterns = ["/src"]\n' });
  expect((await story.liveGate()).findings[0].details[0]).toContain("not shown src/a.js");
});

test("a skipped job or an empty answer covers nothing", async (context) => {
  const story = await Story.begin(context, fake({ version: "0.76" }), { kind: "no work" });
  story.daemon.add({
    git_ref: story.commit({ a: "a" }),
    status: "skipped",
    skip_reason: "empty diff",
  });
  story.daemon.add({ git_ref: story.commit({ b: "b" }), result: "" });
  const { findings } = await story.liveGate();
  expect(findings).toMatchObject([
    {
      rule: "roborev-uncovered",
      details: [
        expect.stringMatching(/skipped \(empty diff\)/),
        expect.stringMatching(/gave no review/),
      ],
    },
  ]);
});

test.for(["0.55", "0.76"])(
  "at %s, reviews are found behind many newer jobs, with few prompts downloaded",
  async (version, context) => {
    const story = await Story.begin(context, fake({ version }), { kind: "no work" });
    const { daemon, repo } = story;
    for (const [name, text] of Object.entries({ a: "a", b: flawed("high"), c: flawed("low") })) {
      story.commit({ [name]: text });
      await story.review();
    }
    repo.git("branch", "-m", "renamed");
    addUnrelatedJobs(daemon, version === "0.55" ? 1000 : 10_050, daemon.jobs[0].repo_path);
    daemon.requests.length = 0;
    expect((await story.liveGate()).findings).toMatchObject([{ rule: "roborev-open", path: "b" }]);
    const downloaded = daemon.requests
      .filter(({ route }) => route === "/api/review")
      .map(({ query }) => query.job_id);
    if (version === "0.76") {
      expect(downloaded).toEqual(["1", "2", "3"]);
      expect(
        daemon.requests.filter(({ route, query }) => route === "/api/jobs" && !query.omit_prompt),
      ).toEqual([]);
    } else
      expect(daemon.requests.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(
        200 * PROMPT.length,
      );
    expect(await story.checkpoint()).toMatchObject({ code: 1, jobs: [1, 2, 3] });
  },
);

test("at 0.55, a long branch's few reviews are found in few requests", async (context) => {
  const story = await Story.begin(context, fake(), { kind: "no work" });
  const [reviewed, queued] = Array.from({ length: 15 }, (_, index) =>
    story.commit({ [index]: `${index}` }),
  );
  story.daemon.add({
    git_ref: reviewed,
    branch: "earlier",
    result: [{ severity: "high", problem: "uncapped" }],
  });
  story.daemon.add({ git_ref: queued, branch: "earlier" });
  addUnrelatedJobs(story.daemon, 200);
  const { blocks, findings } = await story.liveGate();
  expect(blocks).toEqual(["roborev-uncovered", "roborev-open"]);
  expect(findings[0].details[0]).toContain("job 2 is still queued");
  expect(story.daemon.requests.filter(({ query }) => query.git_ref)).toHaveLength(2);
});

test("a squash that prompts cannot confirm is declared, for this branch only", async (context) => {
  const story = await Story.begin(context, fake({ version: "0.76" }));
  story.commit({ "src/fee.js": "1\n" });
  await story.must("checkpoint");
  await story.finish();
  story.squash();
  const [ci, [job]] = [story.pushed(), story.daemon.jobs];
  job.prompt = "The diff is too large to show.";
  expect(await ci.liveGate()).toMatchObject({ blocks: [], standing: "declared" });
  job.branch = "another";
  expect((await ci.liveGate()).blocks).toEqual(["roborev-uncovered"]);
  // The file is text, so something made git hide it.
  job.branch = "work";
  job.prompt =
    "diff --git a/src/fee.js b/src/fee.js\nBinary files /dev/null and b/src/fee.js differ\n";
  expect((await ci.liveGate()).blocks).toEqual(["roborev-uncovered"]);
  Object.assign(job, { branch: "work", prompt: "diff --git a/src/other.js b/src/other.js\n+1\n" });
  expect((await ci.liveGate()).blocks).toEqual(["roborev-uncovered"]);
});
