import { chmodSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { expect, test } from "vitest";
import { ENV, Scenario, scratchFolder } from "../examples/scenario.mjs";

/** Runs two tests that need Go, on a machine whose `go` is this shell script. */
function runGoTests(script, env = {}) {
  const project = new Scenario(scratchFolder()).write({
    "bin/go": `#!/bin/sh\n${script}\n`,
    "go.test.ts": `
      import { testWith } from ${JSON.stringify(resolve("test/support/toolchains.ts"))};
      testWith("go")("one", () => {});
      testWith("go").each([2])("number %d", () => {});`,
  });
  chmodSync(project.path("bin/go"), 0o755);
  const PATH = project.path("bin") + delimiter + ENV.PATH;
  return project
    .at(".", { PATH, NO_COLOR: "1", SP_REQUIRE_TOOLCHAINS: "", ...env })
    .run(process.execPath, [
      resolve("node_modules/vitest/vitest.mjs"),
      "--reporter=verbose",
      "run",
    ]);
}

const posixTest = test.skipIf(process.platform === "win32");

posixTest("a test runs where its toolchain works", () => {
  expect(runGoTests("exit 0", { SP_REQUIRE_TOOLCHAINS: "1" })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("2 passed"),
  });
});

posixTest("a test whose toolchain is unusable is skipped, with the reason", () => {
  expect(runGoTests("exit 1")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/needs go, but `go version` failed.*2 skipped/s),
  });
});

posixTest("in CI, a test fails if its toolchain is installed but unusable", () => {
  expect(runGoTests("exit 1", { SP_REQUIRE_TOOLCHAINS: "1" })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("2 failed"),
    stderr: expect.stringMatching(/This machine has .*bin\/go/),
  });
});
