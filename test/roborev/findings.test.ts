import { expect, test } from "vitest";
import { againstEachDaemon } from "./daemons.ts";
import { flawed, until } from "./story.ts";

const FEE = "export const fee = (days) => days * 20;\n";
const CAPPED = "export const fee = (days) => Math.min(days * 20, 500);\n";

againstEachDaemon((begin) => {
  async function withFinding(context, options, marks = flawed("high")) {
    const story = await begin(context, options);
    story.commit({ "src/fee.js": FEE + marks });
    const { code, findings } = await story.checkpoint();
    expect(code).toBe(1);
    return [story, ...findings];
  }

  test("a task closes only after a reviewed commit fixes its finding", async (context) => {
    const story = await begin(context);
    story.repo.write({ "src/fee.js": FEE + flawed("high") });
    expect((await story.sp("checkpoint", 1)).output).toContain("src/fee.js is not committed");
    story.commit({});
    await story.must("test", 1, "--expect", "pass");
    expect((await story.sp("done", 1)).output).toMatch(
      /no roborev checkpoint has seen .*src\/fee.js.*sp checkpoint 1/,
    );

    const { code, findings } = await story.checkpoint(1);
    expect(code).toBe(1);
    expect(findings).toMatchObject([
      { job: 1, severity: "high", location: "src/fee.js:2", blocking: true },
    ]);
    const [{ id }] = findings;
    expect((await story.sp("done", 1)).output).toContain(`sp respond ${id} --fixed`);
    expect((await story.sp("respond", id, "--fixed")).output).toContain(
      "no commit has changed src/fee.js since job 1",
    );

    const fix = story.commit({ "src/fee.js": CAPPED });
    await story.must("respond", id, "--fixed");
    expect(await story.comments(1)).toEqual([expect.stringContaining(`(Task 1, commit ${fix})`)]);
    expect(await story.isClosed(1)).toBe(true);
    expect((await story.close()).stdout).toContain("roborev jobs: 1, 2.");
    await story.must("finish");
    story.commit({}, "Finish");

    expect(story.repo.read(story.repo.ledgers()[0].replace("events.jsonl", "report.md"))).toMatch(
      /jobs 1 and 2/,
    );
    expect(await story.json("gate")).toMatchObject({ code: 0, roborev: { standing: "declared" } });
    const live = story.in(story.repo.at(".", { SP_ROBOREV_URL: story.daemon.url }));
    expect(await live.json("gate")).toMatchObject({ code: 0, roborev: { standing: "verified" } });
    await story.must("checkpoint");
    expect(story.repo.git("status", "--porcelain")).toBe("");
    expect(await story.jobs()).toHaveLength(2);
  });

  test("waiving every blocker closes a review; reopening it blocks again", async (context) => {
    const [story, first, second] = await withFinding(
      context,
      {},
      flawed("critical", "it leaks") + flawed("high"),
    );
    await story.must("respond", first.id, "--waive", "only in a prototype");
    expect(await story.checkpoint()).toMatchObject({ code: 1, findings: [{ id: second.id }] });
    expect(await story.isClosed(1)).toBe(false);
    await story.must("respond", second.id, "--waive", "the caller caps it");
    expect(await story.isClosed(1)).toBe(true);
    await story.finish();
    for (const { findings } of [await story.gate(), await story.liveGate()]) {
      expect(findings).toMatchObject([
        {
          rule: "exception",
          level: "warn",
          task: 1,
          message: expect.stringContaining("only in a prototype"),
        },
        {
          rule: "exception",
          level: "warn",
          path: "src/fee.js",
          message: expect.stringContaining("the caller caps it"),
        },
      ]);
    }
    expect(await story.json("stats")).toMatchObject({
      findings: { blocking: 2, waived: 2 },
      exceptions: [{ title: "Charge fees", waived: [{ reason: "only in a prototype" }, {}] }],
      closure: { count: 2 },
    });

    await story.api("review/close", { job_id: 1, closed: false });
    expect((await story.liveGate()).blocks).toEqual(["roborev-open"]);
    expect((await story.sp("finish")).output).toContain(first.id);
    expect((await story.must("status")).stdout).toContain(
      `blocks: ${second.id} [high] src/fee.js:3`,
    );
    expect(await story.json("respond", first.id, "--waive", "truly so")).toMatchObject({
      closed: false,
    });
  });

  test("a waiver outlasts a rerun of its review", async (context) => {
    const [story, { id }] = await withFinding(context);
    await story.must("respond", id, "--waive", "the caller caps it");
    await story.script("hold").api("job/rerun", { job_id: 1 });
    expect((await story.liveGate()).blocks).toEqual(["roborev-uncovered"]);
    expect(await story.script("hold", null).checkpoint()).toMatchObject({
      code: 0,
      resolved: [{ id }, { job: 1, waivedWith: id }],
    });
  });

  test("closing a review in roborev needs a comment", async (context) => {
    const [story] = await withFinding(context);
    await story.api("review/close", { job_id: 1, closed: true });
    expect(await story.checkpoint()).toMatchObject({ code: 1, findings: [{ state: "closed" }] });
    await story.api("comment", { job_id: 1, commenter: "lead", comment: "capped upstream" });
    expect(await story.checkpoint()).toMatchObject({
      code: 0,
      resolved: [{ reason: "lead: capped upstream" }],
    });
  });

  test("a closed review is fixed by a later reviewed change to its file", async (context) => {
    const [story] = await withFinding(context);
    await story.api("review/close", { job_id: 1, closed: true });
    story.commit({ "src/other.js": FEE });
    expect((await story.checkpoint()).code).toBe(1);
    story.commit({ "src/fee.js": CAPPED });
    expect(await story.checkpoint()).toMatchObject({ code: 0, resolved: [{ state: "fixed" }] });
  });

  test("a fix that is dropped from the branch opens its finding again", async (context) => {
    const [story, { id }] = await withFinding(context);
    story.commit({ "src/fee.js": CAPPED });
    await story.must("respond", id, "--fixed");
    story.repo.git("reset", "-q", "--hard", "HEAD~1");
    expect(await story.checkpoint()).toMatchObject({ code: 1, findings: [{ id, state: "open" }] });
    expect(await story.isClosed(1)).toBe(false);
  });

  test.for([
    ["verdict F with only low findings gives notes", "- Low: a typo in a comment\n", 0, "low"],
    [
      "verdict P with a high finding blocks",
      "### High\n\nThe fee is never capped.\n\nNo issues in tests.\n",
      1,
      "high",
    ],
    [
      "verdict F with nothing readable blocks",
      "I am not at all sure about this one.\n",
      1,
      "unknown",
    ],
  ])("%s", async ([name, reply, code, severity], context) => {
    const story = await begin(context, { kind: "no sp" });
    story.script("reply", reply).commit({ "src/fee.js": FEE });
    expect(await story.checkpoint()).toMatchObject({
      code,
      findings: [{ severity, blocking: code === 1 }],
    });
    expect(await story.jobs()).toMatchObject([{ verdict: name.split(" ")[1] }]);
  });

  test("a finding stays open when compact moves it to another review", async (context) => {
    const [story, moved] = await withFinding(context);
    story.commit({ "src/fee.js": `${FEE}// Still uncapped.\n${flawed("high")}` });
    await story.review();
    story.script("reply", "- High: the fee is still never capped (src/fee.js:3)\n").script("hold");
    const output_prefix = "## Compact Analysis\n\nOriginal jobs: 1\n\n---\n\n";
    const compact = await story.queue("compact-work-1", {
      job_type: "compact",
      custom_prompt: "Verify",
      output_prefix,
    });
    story.script(`compact-${compact}.json`, '{"source_job_ids":[1]}').script("hold", null);
    await until(() => story.isClosed(1));

    const { code, findings, resolved } = await story.checkpoint();
    expect({ code, findings, resolved }).toMatchObject({
      code: 1,
      findings: [{ job: compact, severity: "high" }],
      resolved: [{ id: moved.id, state: "moved" }],
    });
    expect((await story.liveGate()).blocks).toEqual(["roborev-open"]);
    await story.must("respond", findings[0].id, "--waive", "the caller caps it");
    expect(await story.isClosed(compact)).toBe(true);
    expect((await story.checkpoint()).code).toBe(0);
  });

  test("without sp init, findings survive an amend and nothing is written", async (context) => {
    const [story, { id }] = await withFinding(context, { kind: "no sp" });
    story.amend({ "src/fee.js": CAPPED });
    expect(await story.checkpoint()).toMatchObject({ code: 1, jobs: [1, 2], findings: [{ id }] });
    await story.in(story.repo.at("src")).must("respond", id, "--fixed");
    expect((await story.checkpoint()).code).toBe(0);
    expect(story.repo.git("status", "--porcelain", "--ignored")).toBe("");
  });
});
