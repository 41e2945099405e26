import { type Toolchain, usualCommandWith } from "../toolchain.ts";

export const swift: Toolchain = {
  name: "Swift",
  manifest: /^Package\.swift$/,
  programs: /^swift$/,
  runsTests: /^swift test\b/,
  testFiles: /Tests?\/.*\.swift$/,
  setUpBy: /swift|xcode/i,
  testCommand: () => "swift test",
  fromCi: usualCommandWith(),
  // GitHub's runners have Swift.
  setupSteps: ({ folder }) => [{ commands: ["swift package resolve"], folder }],
};
