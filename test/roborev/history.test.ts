import { expect, test } from "vitest";
import { againstEachDaemon } from "./daemons.ts";
import { flawed, LINES } from "./story.ts";

const RATES = "src/rates.js";
const rates = (...edits) => ({
  [RATES]: edits.reduce(
    (text, [line, value]) => text.replace(`n${line} = ${line};`, `n${line} = ${value};`),
    LINES,
  ),
});

againstEachDaemon((begin, start) => {
  /** Two reviewed commits, and a third with the finished ledger. */
  async function finished(context) {
    const story = await begin(context);
    story.commit(rates([10, 100]));
    story.commit({ "src/fee.js": "export const fee = 20;\n" });
    await story.must("checkpoint");
    await story.finish();
    return story;
  }

  async function expectNoNewReview(story) {
    const ci = story.pushed();
    expect(await ci.gate()).toMatchObject({ blocks: [], standing: "declared" });
    expect(await ci.liveGate()).toMatchObject({ blocks: [], standing: "verified" });
    expect(await story.liveGate()).toMatchObject({ blocks: [], standing: "verified" });
    await story.must("checkpoint");
    expect(await story.jobs()).toHaveLength(2);
    expect(story.repo.git("status", "--porcelain")).toBe("");
  }

  async function expectUncovered(story) {
    const ci = story.pushed();
    for (const verdict of [await ci.gate(), await ci.liveGate(), await story.liveGate()]) {
      expect(verdict.blocks).toEqual(["roborev-uncovered"]);
    }
  }

  test("a clean rebase, a clean merge and a squash need no new review", async (context) => {
    const story = await finished(context);
    story.onMain(rates([8, 80]));
    story.repo.git("rebase", "-q", "main");
    await expectNoNewReview(story);
    story.onMain(rates([8, 80], [12, 120]));
    story.repo.git("merge", "-q", "--no-edit", "main");
    await expectNoNewReview(story);
    story.squash();
    await expectNoNewReview(story);
  });

  test("a review of a ledger-only commit is ignored, even after a squash", async (context) => {
    const story = await finished(context);
    await story.script("reply", "There is no code here to review.\n").review();
    expect((await story.liveGate()).findings).toEqual([]);
    story.squash();
    expect((await story.pushed().liveGate()).findings).toEqual([]);
    expect(await story.checkpoint()).toMatchObject({ code: 0, jobs: [1, 2] });
  });

  test("a merge of a base that renamed the reviewed file needs no new review", async (context) => {
    const story = await finished(context);
    story.onMain({ [RATES]: null, "src/prices.js": LINES });
    story.repo.git("merge", "-q", "--no-edit", "main");
    await expectNoNewReview(story);
  });

  test("after a rebase conflict, only the changed commit needs a review", async (context) => {
    const story = await finished(context);
    story.onMain(rates([10, 11]));
    expect(story.repo.run("git", ["rebase", "main"]).code).toBe(1);
    story.repo.write(rates([10, 111])).git("add", "-A");
    story.repo.git("-c", "core.editor=true", "rebase", "--continue");
    await expectUncovered(story);
    await story.must("checkpoint");
    expect((await story.jobs()).slice(2)).toMatchObject([
      { git_ref: story.repo.git("rev-parse", "HEAD~2") },
    ]);
    story.commit({}, "Ledger");
    expect((await story.pushed().liveGate()).blocks).toEqual([]);
  });

  test("resolving a merge conflict needs a review, even by taking one side", async (context) => {
    const story = await finished(context);
    story.onMain(rates([10, 11]));
    story.repo.git("merge", "-q", "--no-edit", "-X", "ours", "main");
    expect((await story.liveGate()).blocks).toEqual(["roborev-uncovered"]);
    story.repo.git("reset", "-q", "--hard", "HEAD~1");
    story.repo.run("git", ["merge", "main"]);
    const merge = story.commit(rates([10, 111]));
    await expectUncovered(story);
    await story.must("checkpoint");
    expect((await story.jobs()).slice(2)).toMatchObject([{ git_ref: merge }]);
  });

  test.for(["stays", "is moved by roborev's hook"])(
    "an amend of white space alone needs a review, if the job %s",
    async (what, context) => {
      const story = await begin(context);
      story.commit({ "fee.py": "if late:\n    charge()\n    remind()\n" });
      await story.must("checkpoint");
      story.amend({ "fee.py": "if late:\n    charge()\nremind()\n" });
      if (what !== "stays") {
        const [{ git_ref: old_sha, patch_id, enqueued_at: timestamp }] = await story.jobs();
        const mapping = {
          old_sha,
          new_sha: story.repo.git("rev-parse", "HEAD"),
          patch_id,
          timestamp,
          author: "a",
          subject: "b",
        };
        await story.api("remap", { repo_path: story.repo.dir, mappings: [mapping] });
        expect(await story.jobs()).toMatchObject([{ git_ref: mapping.new_sha }]);
      }
      expect((await story.sp("test", 1, "--expect", "pass")).stdout).toContain(
        "no roborev checkpoint has seen",
      );
      expect(await story.checkpoint()).toMatchObject({ code: 0, jobs: [1, 2] });
    },
  );

  test("a finding that no checkpoint saw survives an amend and a squash", async (context) => {
    const story = await begin(context);
    story.commit({ "src/fee.js": flawed("high") });
    await story.review();
    story.amend({ "src/fee.js": "1\n" });
    await story.must("checkpoint", "--skip", "in a hurry");
    await story.finish();
    story.squash();
    await story.review();
    expect((await story.pushed().liveGate()).blocks).toContain("roborev-open");
    expect(await story.checkpoint()).toMatchObject({ code: 1, findings: [{ job: 1 }] });
    story.squash();
    expect((await story.pushed().gate()).blocks).toEqual(["roborev-open"]);
  });

  test.for([
    ["added", "src/fee.js", "export const fee = 9000;\n"],
    ["removed", RATES, rates([10, 100])[RATES].replace(/.*\n/, "")],
  ])(
    "a live gate blocks a forged ledger that hides an unreviewed %s line",
    async ([, path, text], context) => {
      const story = await finished(context);
      const blob = () => story.repo.git("hash-object", path);
      const reviewed = blob();
      story.repo.write({ [path]: text });
      const [ledger] = story.repo.ledgers();
      story.repo.edit(ledger, new RegExp(reviewed, "g"), blob()).git("add", "-A");
      story.squash();
      expect((await story.gate()).blocks).toEqual([]);
      expect((await story.liveGate()).blocks).toEqual(["roborev-uncovered"]);
      expect((await story.pushed().liveGate()).blocks).toEqual(["roborev-uncovered"]);
    },
  );

  test("on another daemon, a finding stays open and no review is repeated", async (context) => {
    const story = await begin(context);
    story.commit({ "src/fee.js": flawed("high") });
    const [{ id }] = (await story.checkpoint()).findings;
    await story.must("rule", 1, "--defer", "handing over");
    story.commit({}, "Ledger");
    const colleague = await story.pushed().withDaemon(context, start);
    await colleague.review("origin/main");
    expect((await colleague.liveGate()).blocks).toEqual(["roborev-uncovered", "roborev-open"]);
    expect(await colleague.checkpoint()).toMatchObject({
      code: 1,
      problems: [],
      findings: [{ id }],
    });
    await colleague.must("respond", id, "--waive", "the caller caps it");
    expect((await colleague.checkpoint()).code).toBe(0);
    expect(await colleague.comments(1)).toEqual([]);
    expect(await colleague.jobs()).toHaveLength(1);
  });
});
