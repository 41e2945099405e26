import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { Scenario } from "../../examples/scenario.mjs";
import { ACTION, pullOf, runAction } from "./runner.ts";
import { CONFIG, checkedOut, docsChange, honestLoans, opened } from "./stories.ts";

const GATE = ".github/workflows/sp.yml";
const RERUN = ".github/workflows/sp-rerun.yml";
const stepsOf = (workflow) => Object.values(workflow.jobs).flatMap((job) => job.steps);

describe("sp init --github", () => {
  test("writes pinned workflows in which only a job that runs no project code can write", () => {
    const scenario = Scenario.empty({
      "package.json": '{"scripts":{"test":"x"}}',
      "package-lock.json": "{}",
    });
    const { stdout } = scenario.must("init", "--github");
    const [gate, rerun] = [GATE, RERUN].map((path) => parse(scenario.read(path)));
    const { run, report } = gate.jobs;
    expect([Object.keys(gate.on), gate.permissions, run.permissions]).toEqual([
      ["pull_request", "merge_group"],
      {},
      { contents: "read" },
    ]);
    expect(report).toMatchObject({
      if: "always()",
      needs: "run",
      permissions: { "pull-requests": "write" },
    });
    expect([run, report].map(({ steps }) => steps.some((step) => step.run === "npm ci"))).toEqual([
      true,
      false,
    ]);
    expect(rerun.jobs.rerun.steps.at(-1).with).toEqual({
      mode: "rerun",
      workflow: "sp.yml",
      job: report.name,
    });
    for (const { uses, with: inputs } of [gate, rerun]
      .flatMap(stepsOf)
      .filter((step) => step.uses)) {
      if (uses.startsWith("./"))
        expect(Object.keys(ACTION.inputs)).toEqual(expect.arrayContaining(Object.keys(inputs)));
      else expect(uses).toMatch(/^actions\/[\w-]+@[0-9a-f]{40}$/);
      if (uses.includes("/checkout@")) expect(inputs["persist-credentials"]).toBe(false);
    }
    expect(stdout).toMatch(/require the check "sp gate"[\s\S]*CODEOWNERS:\n/);
    expect(stdout).toMatch(/CODEOWNERS:\n +\/\.github\/ .*\n +\/\.superpowers\/config\.yml/);
  });

  test("copies a complete Action, which git commits despite ignore rules", async () => {
    const scenario = Scenario.empty({
      ".gitignore": "dist\nlib/\n",
      ".superpowers/.gitignore": "*\n",
      ".prettierignore": "out",
    });
    expect(scenario.must("init", "--github").stderr).toBe("");
    expect(scenario.read(".prettierignore")).toBe(`out\n.superpowers/\n${GATE}\n${RERUN}\n`);
    const home = scenario.commit().clone().path(".superpowers/bin");
    const { github, check } = await opened(honestLoans());
    expect(await check({ home })).toMatchObject({
      code: 0,
      warnings: [],
      verdict: { tasks: [{ proof: "proven" }, { proof: "proven" }] },
    });
    expect(github.comments).toHaveLength(1);
  });

  test.skipIf(process.platform === "win32")(
    "runs the base branch's copy of the Action, and the pull request's only if the base has none",
    async () => {
      const origin = docsChange();
      origin.must("init", "--github");
      const unpack = parse(origin.commit().read(GATE)).jobs.report.steps.find((step) => step.run);
      const judge = async () => {
        const clone = checkedOut(origin).at(".", { BASE: "main", COPY: unpack.env.COPY });
        expect(clone.run("bash", ["-ec", unpack.run]).code).toBe(0);
        return (
          await runAction(clone, {
            home: clone.path(".git/sp-action"),
            payload: { pull_request: pullOf(origin) },
          })
        ).blocks;
      };
      expect(await judge()).toEqual([]);
      origin.git("branch", "-f", "main");
      origin.write({ ".superpowers/bin/action.cjs": "", "src/fee.js": "export {};\n" }).commit();
      expect(await judge()).toContain("no-ledger");
    },
  );

  test("updates its own workflows, and keeps one that was edited", () => {
    const scenario = Scenario.empty();
    expect(scenario.must("init", "--github", "--action", "acme/sp@v1").stdout).toMatch(
      /install your toolchain[\s\S]*Pin the Action/,
    );
    const edited = scenario.edit(GATE, "[1/1]", "[1/2, 2/2]").read(GATE);
    scenario.edit(RERUN, /\n/g, "\r\n");
    expect(scenario.must("init", "--github", "--action", "acme/sp@v2").stderr).toContain(
      `${GATE} has been edited`,
    );
    expect([scenario.read(GATE), existsSync(scenario.path(".superpowers/bin"))]).toEqual([
      edited,
      false,
    ]);
    for (const path of [RERUN, ".superpowers/local/sp.yml"])
      expect(scenario.read(path)).toContain("uses: acme/sp@v2");
    expect(scenario.sp("init", "--github", "--action", "acme/sp")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("owner/repo@ref"),
    });
  });

  test("updates the unedited workflows that version 0.1.0 wrote", () => {
    const old = (name) => readFileSync(`test/fixtures/github/workflows-0.1.0/${name}`);
    const scenario = Scenario.empty({ [GATE]: old("sp.yml"), [RERUN]: old("sp-rerun.yml") });
    expect(scenario.must("init", "--github")).toMatchObject({
      stdout: expect.stringContaining(`Updated ${GATE}.\nUpdated ${RERUN}.`),
      stderr: "",
    });
    expect(scenario.read(GATE)).toMatch(/Give it no secrets.\n {2}run:\n/);
    expect(scenario.read(GATE)).toMatch(/\n\n {2}# This is the required check.*\n {2}report:\n/);
    expect(scenario.read(GATE)).toContain("if: always() # a skipped job would count as a pass");
    expect(scenario.read(GATE)).toMatch(/uses: actions\/checkout@\w{40} # v\d/);
  });

  test("gives a monorepo's project its own check, and roborev's key only to the report job", () => {
    const scenario = Scenario.empty({
      [`apps/my shop #1/${CONFIG}`]: "roborev:\n  enabled: true\n  ci: live\n",
    });
    scenario.at("apps/my shop #1").must("init", "--github", "--action", "acme/sp@v1");
    const { run, report } = parse(scenario.read(".github/workflows/sp-apps-my-shop-1.yml")).jobs;
    expect(report.name).toBe("sp gate (apps/my shop #1)");
    expect(report.steps.at(-1).with).toMatchObject({
      "working-directory": "apps/my shop #1",
      "roborev-key": "${{ secrets.ROBOREV_KEY }}",
    });
    expect(JSON.stringify(run)).not.toContain("secrets.");
  });
});
