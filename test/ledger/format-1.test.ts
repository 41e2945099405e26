import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";
import { Event } from "../../src/model/events.ts";

// The fixture was written by a released sp, and represents the ledgers and configs in users'
// repositories. Never regenerate it.
function formatOne() {
  const scenario = Scenario.empty();
  cpSync("test/fixtures/format-1/base", scenario.dir, { recursive: true });
  scenario.commit("Start").git("switch", "-qc", "work");
  cpSync("test/fixtures/format-1/branch", scenario.dir, { recursive: true });
  return scenario.commit().at(".", { ROBOREV_DATA_DIR: scenario.path("no-daemon") });
}

test("every event of a format 1 ledger opens with nothing left out", () => {
  const scenario = formatOne();
  const events = scenario.ledgers().flatMap((path) =>
    scenario
      .read(path)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  expect(new Set(events.map((event) => event.type)).size).toBe(13);
  for (const event of events) expect(Event.parse(event)).toMatchObject(event);
  expect(scenario.json("status")).toMatchObject({
    drift: false,
    state: {
      finished: { cmd: "node --test", ok: true },
      history: [{ reason: "one more task" }],
      tasks: [
        {
          status: "done",
          refusals: 1,
          runs: [{ expect: "fail", ok: true, matched: true }, { ok: true }, { ok: true }],
        },
        {
          status: "done",
          ruling: { kind: "accept", by: "user" },
          reviews: [{ findings: [{ severity: "major", line: 3 }] }],
        },
        { status: "deferred" },
      ],
    },
  });
});

test("the gate passes the recorded branch, with the same fingerprints and exceptions", () => {
  const { findings, tasks, roborev } = formatOne().gate();
  expect(findings.map(({ rule, level }) => `${level} ${rule}`)).toEqual(
    Array(4).fill("warn exception"),
  );
  expect(tasks.map((task) => task.proof)).toEqual(["proven", "proven", "exempt"]);
  expect(roborev.standing).toBe("declared");
});
