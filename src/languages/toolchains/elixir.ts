import { type Toolchain, usualCommandWith } from "../toolchain.ts";

const setupBeam = {
  name: "erlef/setup-beam",
  commit: "54075bcc5e249e4758d363f27d099f55d843f124",
  version: "v1.24.1",
};

export const elixir: Toolchain = {
  name: "Elixir",
  manifest: /^mix\.exs$/,
  programs: /^(?:mix|elixir)$/,
  runsTests: /^mix (?:test(?:\.(?:ci|all))?|coveralls\S*)(?: |$)/,
  testFiles: /_test\.exs$/,
  setUpBy: /setup-(?:beam|elixir)|mix deps\.get/,
  actions: [setupBeam],
  testCommand: () => "mix test",
  fromCi: usualCommandWith(/ --(?:ex|in)clude [\w:]+/g),
  setupSteps({ folder, nearest }) {
    const file = nearest(".tool-versions");
    const inputs = file?.beside.read(file.name).includes("elixir")
      ? { "version-file": file.path, "version-type": "strict" }
      : { "otp-version": "27", "elixir-version": "1.18" };
    return [
      { action: setupBeam, inputs },
      { commands: ["mix deps.get"], folder },
    ];
  },
};
