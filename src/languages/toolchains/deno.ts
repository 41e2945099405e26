import type { Toolchain } from "../toolchain.ts";

const setupDeno = {
  name: "denoland/setup-deno",
  commit: "667a34cdef165d8d2b2e98dde39547c9daac7282",
  version: "v2.0.4",
};

export const deno: Toolchain = {
  name: "Deno",
  manifest: /^deno\.jsonc?$/,
  programs: /^deno$/,
  runsTests: /^deno (?:task )?test\b/,
  setUpBy: /deno/,
  actions: [setupDeno],
  testCommand({ read }) {
    if (/"test"\s*:\s*(?:"|\{\s*"(?:command|desc))/.test(read("deno.json") + read("deno.jsonc"))) {
      return "deno task test";
    }
    // A Node package may have a deno.json only to be published.
    return /"test"\s*:/.test(read("package.json")) ? undefined : "deno test --allow-all";
  },
  setupSteps: () => [{ action: setupDeno, inputs: { "deno-version": "v2.x" } }],
};
