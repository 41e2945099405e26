import { expect, test } from "vitest";
import { Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { againstEachDaemon } from "./daemons.ts";
import { flawed, until } from "./story.ts";

againstEachDaemon((begin) => {
  test("only a commit that has no job and is in no range gets queued", async (context) => {
    const story = await begin(context, { kind: "no sp" });
    const [one, two, from, to, none] = ["a", "b", "c", "d", "e"].map((name) =>
      story.commit({ [name]: name }),
    );
    for (const ref of [one, two, two, `${two}..${to}`]) await story.queue(ref);
    expect(await story.checkpoint()).toMatchObject({ code: 0, jobs: [1, 2, 3, 4, 5] });
    expect((await story.checkpoint()).code).toBe(0);
    const refs = (await story.jobs()).map((job) => job.git_ref);
    expect(refs.slice(4)).toEqual([none]);
    expect(refs).not.toContain(from);
  });

  test("a clean second review does not hide the first one's finding", async (context) => {
    const story = await begin(context, { kind: "no sp" });
    story.commit({ a: flawed("high") });
    await story.review();
    await story.script("reply", "No issues found.\n").review();
    expect(await story.checkpoint()).toMatchObject({
      code: 1,
      jobs: [1, 2],
      findings: [{ job: 1 }],
    });
  });

  test("reviews are found from a worktree, detached or after a rename", async (context) => {
    const story = await begin(context, { kind: "no sp" });
    story.commit({ a: flawed("high") });
    await story.review();
    const linked = story.in(new Scenario(scratchFolder()));
    story.repo.git("worktree", "add", "-q", "--detach", linked.repo.dir);
    expect(await linked.checkpoint()).toMatchObject({ code: 1, jobs: [1], findings: [{ job: 1 }] });
    linked.commit({ b: flawed("high") });
    await linked.review();
    linked.amend({ b: "fixed" });
    expect(await linked.checkpoint()).toMatchObject({
      jobs: [1, 2, 3],
      findings: [{ job: 1 }, { job: 2 }],
    });
    story.repo.git("branch", "-m", "renamed");
    expect(await story.checkpoint()).toMatchObject({ code: 1, jobs: [1], findings: [{ job: 1 }] });
  });

  test("a branch that was reset does not inherit another one's finding", async (context) => {
    const story = await begin(context, { kind: "no sp" });
    story.commit({ a: flawed("high") });
    await story.review();
    story.repo.git("switch", "-qc", "other");
    story.repo.git("reset", "-q", "--hard", "main");
    story.commit({ b: "b" });
    expect(await story.checkpoint()).toMatchObject({ code: 0, jobs: [2] });
  });

  test("empty, unrelated and security-only reviews cover nothing", async (context) => {
    const story = await begin(context, { kind: "no work" });
    story.commit({ a: "a" });
    const empty = story.commit({}, "Nothing");
    const queued = [empty, `${empty}..${empty}`, `${empty}~1..${empty}`, "main"].map((ref) =>
      story.queue(ref),
    );
    queued.push(story.queue(`${empty}~1`, { review_type: "security" }));
    for (const id of await Promise.all(queued)) await story.ended(id);
    expect((await story.liveGate()).blocks).toEqual(["roborev-uncovered"]);
    expect((await story.checkpoint()).code).toBe(0);
    expect(await story.jobs()).toHaveLength(6);
    expect(await story.liveGate()).toMatchObject({ blocks: [], standing: "verified" });
  });

  test("a failed or cancelled job covers nothing, and is retried next time", async (context) => {
    const story = await begin(context);
    story.script("hold").commit({ "src/fee.js": "1\n" });
    await story.api("job/cancel", { job_id: await story.queue() });
    expect((await story.liveGate()).findings[0].details).toEqual([
      expect.stringContaining("job 1 was canceled"),
    ]);

    const { code, problems } = await story.script("hold", null).script("outage").checkpoint();
    expect(code).toBe(1);
    expect(problems[0]).toMatch(/job 2 failed .*out of order/);
    expect((await story.liveGate()).blocks).toEqual(["roborev-uncovered"]);
    await story.must("test", 1, "--expect", "pass");
    expect((await story.sp("done", 1)).code).toBe(1);

    expect(await story.script("outage", null).checkpoint()).toMatchObject({ code: 0, jobs: [3] });
    await story.must("done", 1);
  });

  test("after a kill, the next checkpoint waits for the same job", async (context) => {
    const story = await begin(context);
    story.script("hold").commit({ "src/fee.js": flawed("high") });
    const killed = story.sp("checkpoint");
    await until(() => killed.seen.stderr.includes("waiting for roborev: job 1"));
    killed.child.kill("SIGKILL");
    await killed;
    const again = story.sp("checkpoint", "--json");
    await until(() => again.seen.stderr.includes("waiting for roborev: job 1"));
    story.script("hold", null);
    expect(JSON.parse((await again).stdout)).toMatchObject({
      ok: false,
      jobs: [1],
      findings: [{ job: 1 }],
    });
    expect(await story.jobs()).toHaveLength(1);
  });

  test("a review that left out high findings is repeated in full", async (context) => {
    const story = await begin(context, { kind: "no sp" });
    story.commit({ a: "a" });
    await story.queue("HEAD", { min_severity: "critical" });
    expect((await story.checkpoint()).code).toBe(0);
    expect(await story.jobs()).toMatchObject([
      { min_severity: "critical" },
      { min_severity: "low" },
    ]);
  });
});
