// The ways in which a blocking finding could get through unseen, or an answer be asked for twice.
import { expect, test } from "vitest";
import { againstEachDaemon } from "./daemons.ts";
import { flawed } from "./story.ts";

const FEE = "src/fee.js";
const BAD = `export const fee = (text) => eval(text); ${flawed("high", "it is evaluated")}`;
const GOOD = "export const fee = (text) => Number(text);\n";
const CLEAN = "No issues found.\n";
const reply = (severity, place, problem) =>
  `- **Severity**: ${severity}\n- **Location**: ${place}\n- **Problem**: ${problem}\n`;

againstEachDaemon((begin, start) => {
  async function withFinding(context, options) {
    const story = await begin(context, options);
    story.commit({ [FEE]: BAD });
    const { findings } = await story.checkpoint();
    expect(findings).toMatchObject([{ severity: "high", location: `${FEE}:1` }]);
    return [story, findings[0].id];
  }

  test("a fix needs a real change, and a review that sees the faulty lines", async (context) => {
    const [story, id] = await withFinding(context);
    story.commit({ "README.md": "\n", [FEE]: `// Checked.\n\n${BAD}` });
    expect((await story.sp("respond", id, "--fixed")).stderr).toMatch(
      /no commit has changed src\/fee.js since job 1.*--reason/,
    );
    // A review of this commit alone would see nothing wrong.
    story.commit({ [FEE]: `export const cap = 500;\n${BAD}` });
    expect((await story.sp("respond", id, "--fixed")).stderr).toContain("job 2 raised it again");
    await story.script("reply", CLEAN).api("job/rerun", { job_id: 2 });
    await story.ended(2);
    expect((await story.sp("respond", id, "--fixed")).code).toBe(1);

    const fix = story.script("reply", null).commit({ [FEE]: `export const cap = 500;\n${GOOD}` });
    expect(await story.json("respond", id, "--fixed")).toMatchObject({ code: 0, findings: [] });
    expect(await story.jobs()).toHaveLength(3);
    await story.finish();
    const fixed = { state: "fixed", commit: fix };
    for (const verdict of [await story.gate(), await story.pushed().liveGate()])
      expect(verdict).toMatchObject({ findings: [], reviewed: [fixed, { ...fixed, repeats: id }] });
  });

  test("a fix in another file needs a reason, and is an exception", async (context) => {
    const [story, id] = await withFinding(context);
    story.script("reply", CLEAN).commit({ "src/caller.js": "export const text = '1';\n" });
    await story.must("respond", id, "--fixed", "--reason", "the caller passes a constant");
    story.commit({});
    for (const { findings } of [await story.gate(), await story.liveGate()])
      expect(findings).toMatchObject([
        { rule: "exception", message: expect.stringContaining("elsewhere: the caller passes") },
      ]);
  });

  test.for(["quick", "no sp"])("a quiet rerun closes nothing, in %s", async (kind, context) => {
    const [story, id] = await withFinding(context, { kind });
    await story.script("reply", CLEAN).api("job/rerun", { job_id: 1 });
    await story.ended(1);
    expect(await story.checkpoint()).toMatchObject({ code: 1, findings: [{ id }] });
    expect((await story.sp("respond", id, "--waive", "x")).stderr).toContain("is not a reason");
    await story.must("respond", id, "--waive", "the input is a constant");
    expect(await story.checkpoint()).toMatchObject({ code: 0, resolved: [{ state: "waived" }] });
  });

  test("a finding reaches a colleague who takes over in mid-task", async (context) => {
    const [story, id] = await withFinding(context);
    story.commit({}, "Hand over");
    const colleague = (await story.pushed().withDaemon(context, start)).script("reply", CLEAN);
    expect(await colleague.checkpoint()).toMatchObject({ code: 1, findings: [{ id }] });
    expect((await colleague.sp("respond", id, "--fixed")).code).toBe(1);
    colleague.commit({ [FEE]: GOOD });
    expect(await colleague.json("respond", id, "--fixed")).toMatchObject({ code: 0, findings: [] });
  });

  test("a live gate takes no answer from the ledger alone", async (context) => {
    const [story] = await withFinding(context);
    const forged = `"state":"fixed","commit":"${"0".repeat(40)}"`;
    story.repo.edit(story.repo.ledgers()[0], '"state":"open"', forged);
    story.commit({ [FEE]: `export const cap = 500;\n${BAD}` });
    expect((await story.liveGate()).blocks).toContain("roborev-open");
  });

  test("`roborev fix` closes a finding only if it fixed it", async (context) => {
    const [story, id] = await withFinding(context);
    const comment = "Fix applied via `roborev fix` command";
    await story.api("comment", { job_id: 1, commenter: "roborev-fix", comment });
    await story.api("review/close", { job_id: 1, closed: true });
    expect(await story.checkpoint()).toMatchObject({ code: 1, findings: [{ id, state: "open" }] });
    story.commit({ [FEE]: GOOD });
    expect(await story.checkpoint()).toMatchObject({ code: 0, resolved: [{ state: "fixed" }] });
  });

  test("one waiver holds until its lines change, and not for a worse finding", async (context) => {
    const [story, id] = await withFinding(context);
    await story.must("respond", id, "--waive", "the input is a constant");
    story.script("reply", reply("High", "fee.js:2", "Callers can run code."));
    story.commit({ [FEE]: `export const cap = 500;\n${BAD}` });
    await story.must("checkpoint");
    // As with `post_commit_review = "branch"`, even the ledger's commit brings it up again.
    story.commit({}, "Ledger");
    await story
      .script("reply", reply("High", `./${FEE}, line 2`, "This is injection."))
      .review("main..HEAD");
    const { findings, reviewed } = await story.pushed().liveGate();
    expect(findings).toMatchObject([{ rule: "exception" }]);
    expect(reviewed.map(({ waivedWith }) => waivedWith)).toEqual([undefined, id, id]);
    expect(await story.json("stats")).toMatchObject({
      findings: { blocking: 1, waived: 1 },
      repeated: [{ jobs: [1, 2], problem: "Callers can run code." }],
    });

    await story
      .script("reply", reply("Critical", `${FEE}:2`, "It is public."))
      .review("main..HEAD");
    expect((await story.liveGate()).blocks).toEqual(["roborev-open"]);
    story.script("reply", null).commit({ [FEE]: BAD.replace("(text);", "(text + 1);") });
    expect((await story.checkpoint()).findings).toMatchObject([
      { severity: "critical" },
      { severity: "high", state: "open" },
    ]);
  });

  test("a file that the reviewer was not shown is not covered", async (context) => {
    const story = await begin(context);
    const excluding = (folder) => ({ ".roborev.toml": `exclude_patterns = ["${folder}"]\n` });
    story.commit({ ...excluding("src"), [FEE]: BAD, "package-lock.json": "{}\n" });
    await story.review();
    expect(await story.pushed().liveGate()).toMatchObject({
      blocks: ["roborev-uncovered"],
      findings: [{ details: [expect.stringContaining("was not shown src/fee.js;")] }],
    });
    story.amend({ ".roborev.toml": null, ".gitattributes": "*.js -diff\n" });
    story.commit({});
    expect((await story.checkpoint()).problems[0]).toContain("was not shown src/fee.js;");

    // What the base branch excludes is the team's choice, and the gate says so.
    story.onMain(excluding("fee.js"));
    await story.must("checkpoint");
    await story.finish();
    expect((await story.gate()).findings).toMatchObject([{ level: "warn", path: FEE }]);
  });

  test("the author's own exclusions hide nothing", async (context) => {
    const story = await begin(context, { daemon: { config: 'exclude_patterns = ["*.js"]\n' } });
    story.commit({ [FEE]: BAD });
    expect(await story.checkpoint()).toMatchObject({
      code: 1,
      problems: [expect.stringContaining("was not shown src/fee.js"), expect.anything()],
    });
  });

  test("`sp init --roborev` keeps a commit of the ledger alone from a review", async (context) => {
    const story = await begin(context, { settings: "mode: branch" });
    story.repo.write({ ".roborev.toml": 'exclude_patterns = [\n  "dist", # built\n]\n[ci]\n' });
    await story.must("init", "--roborev");
    expect((await story.must("init", "--roborev")).stdout).toContain("Kept .roborev.toml");
    expect(story.repo.read(".roborev.toml")).toBe(
      'excluded_commit_patterns = ["[sp ledger]"]\n' +
        'exclude_patterns = [".superpowers/ledger", \n  "dist", # built\n]\n[ci]\n',
    );
    story.commit({ [FEE]: GOOD });
    await story.must("checkpoint");
    await story.finish();
    expect(await story.queue()).toBeUndefined();
    expect(await story.queue("HEAD~1")).toBe(2);
  });
});
