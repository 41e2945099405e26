import { existsSync, rmSync, truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { TOKEN } from "./fake-github.ts";
import { runAction } from "./runner.ts";
import { docsChange, honestLoans, opened } from "./stories.ts";

/** Runs each shard as its own job, and lays the results out as actions/download-artifact does. */
async function runShards(scenario, count) {
  const results = new Scenario(scratchFolder());
  const jobs = [];
  for (let index = 1; index <= count; index++) {
    const inputs = { mode: "run", shard: `${index}/${count}`, results: results.path(`${index}`) };
    jobs.push(await runAction(scenario, { inputs }));
  }
  return { results, jobs };
}

const report = (results) => ({ inputs: { mode: "report", results: results.dir } });
const withoutTimes = (verdict) => ({ ...verdict, runs: verdict.runs.map(({ ms, ...run }) => run) });

describe("run jobs and a report job", () => {
  test("join three shards into one verdict, where an approval clears a stale review", async () => {
    const scenario = honestLoans().edit("src/fee.js", "export", "// Cents.\nexport").commit();
    const { results, jobs } = await runShards(scenario, 3);
    expect(jobs.map(({ code, verdict }) => [code, verdict.runs.length])).toEqual(
      Array(3).fill([0, 1]),
    );
    expect(jobs[1].outputs).toMatchObject({
      results: results.path("2"),
      artifact: "sp-results-2-of-3",
    });
    const { github, check } = await opened(scenario);
    const [joined, whole] = [await check(report(results)), await check()];
    expect(joined.blocks).toEqual(["stale-review"]);
    expect(withoutTimes(joined.verdict)).toEqual(withoutTimes(whole.verdict));
    github.review("colleague", "APPROVED");
    expect(await check(report(results))).toMatchObject({
      code: 0,
      summary: expect.stringContaining("approved by colleague (verified)"),
    });
  });

  test("block on a missing shard, even an empty one, and the report job runs nothing", async () => {
    const scenario = docsChange("", "echo > .git/ran");
    const { results, jobs } = await runShards(scenario, 2);
    rmSync(scenario.path(".git/ran"));
    expect((await runAction(scenario, report(results))).code).toBe(0);
    const idle = jobs.findIndex(({ verdict }) => verdict.runs.length === 0) + 1;
    const missing = await runAction(scenario, report(results.write({ [idle]: null })));
    expect([missing.code, missing.errors]).toEqual([
      1,
      [expect.stringContaining(`shard ${idle} of 2 are missing`)],
    ]);
    const none = await runAction(scenario, { inputs: { mode: "report" } });
    expect([none.blocks, none.errors[0]]).toEqual([
      ["not-checked"],
      expect.stringContaining("No job uploaded"),
    ]);
    expect(existsSync(scenario.path(".git/ran"))).toBe(false);
  });
});

describe("a run job's results", () => {
  const FILE = "1/shard-1-of-1.json";
  let ran;
  const failing = async () => {
    const scenario = ran?.scenario ?? docsChange("", "echo boom; ! grep -q lending README.md");
    ran ??= { scenario, ...(await runShards(scenario, 1)) };
    return { ...ran, results: ran.results.copy() };
  };

  test.each([
    [
      "are for a different commit",
      (results) => results.edit(FILE, /"commit":"\w+"/, `"commit":"${"0".repeat(40)}"`),
    ],
    ["are damaged", (results) => results.write({ [FILE]: "{" })],
    [
      "are damaged, or from another version",
      (results) => results.edit(FILE, /"outcome":"\w+"/, '"outcome":"fine"'),
    ],
    ["are over the limit of 32 MB", (results) => truncateSync(results.path(FILE), 33 * 2 ** 20)],
    [
      "were uploaded twice",
      (results) => results.write({ "2/shard-1-of-1.json": results.read(FILE) }),
    ],
    [
      "disagree on how many shards",
      (results) => results.write({ "2/shard-2-of-2.json": results.read(FILE) }),
    ],
  ])("block when they %s", async (message, damage) => {
    const { scenario, results } = await failing();
    damage(results);
    const { blocks, errors } = await runAction(scenario, report(results));
    expect([blocks, errors[0]]).toEqual([["not-checked"], expect.stringContaining(message)]);
  });

  test("fail that job too, and are escaped and redacted in the report", async () => {
    const { scenario, results, jobs } = await failing();
    expect(jobs[0].code).toBe(1);
    const hostile = `\`\`\`\n::add-mask::x ##[error]forged ${TOKEN}`;
    results.edit(FILE, /"why":\[.*?\]/, `"why":${JSON.stringify([hostile])}`);
    const { github, check } = await opened(scenario);
    const { commands, log } = await check(report(results));
    expect(commands).toMatchObject([{ name: "error", title: "sp gate: suite-failed" }]);
    expect(github.comments[0].body).toMatch(/````text\n\s*```\n.*forged \[redacted\]\n\s*````/);
    expect(log).not.toContain(TOKEN);
  });
});
