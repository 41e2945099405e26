import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { finishedLoans } from "../examples/loans.mjs";
import { DIST, Scenario, scratchFolder } from "../examples/scenario.mjs";
import { shared } from "./support/checks.ts";

const loans = shared(finishedLoans);

test("the demo shows a refusal, a pass, and a test that checks nothing being blocked", () => {
  const { code, output } = new Scenario(process.cwd()).run(process.execPath, ["examples/demo.mjs"]);
  expect(code, output).toBe(0);
  expect(output).toMatch(/cannot be marked done yet.*proven.*mutants-survived/s);
});

test.runIf(process.platform !== "win32").each(["npm pack", "a git URL"])(
  "installed from %s with no network, sp gives the same verdicts",
  (from) => {
    const source = Scenario.empty();
    cpSync(join(DIST, ".."), source.dir, { recursive: true });
    const offline = {
      npm_config_offline: "true",
      npm_config_cache: scratchFolder(),
      npm_config_allow_git: "all",
    };
    const user = new Scenario(scratchFolder(), offline).write({ "package.json": "{}" });
    const packed = () =>
      source.path(source.at(".", offline).run("npm", ["pack", "--silent"]).stdout.trim());
    const installed = user.run("npm", [
      "install",
      from === "npm pack" ? packed() : `git+${pathToFileURL(source.commit().dir)}`,
    ]);
    expect(installed.code, installed.output).toBe(0);
    source.write({ ".": null });
    const gate = (scenario) => scenario.run(user.path("node_modules/.bin/sp"), ["gate"]).code;
    expect([gate(loans()), gate(loans().edit("src/fee.js", "20", "30").commit())]).toEqual([0, 1]);
  },
);
