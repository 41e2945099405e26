import { type Toolchain, usualCommandWith } from "../toolchain.ts";

const setupDotnet = {
  name: "actions/setup-dotnet",
  commit: "a98b56852c35b8e3190ac28c8c2271da59106c68",
  version: "v6.0.0",
};

export const dotnet: Toolchain = {
  name: ".NET",
  manifest: /^[^/]+\.(?:slnx?|[cf]sproj)$/,
  programs: /^dotnet$/,
  runsTests: /^dotnet test\b/,
  testFiles: /[Tt]est.*\.[cf]s$/,
  setUpBy: /setup-dotnet/,
  actions: [setupDotnet],
  testCommand({ find }) {
    const files = find(/^[^/]+\.(?:slnx?|\w+proj)$/).sort((a, b) => a.length - b.length);
    const solution = files.find((name) => /\.slnx?$/.test(name));
    // With several of these in a folder, dotnet asks which one is meant.
    const isNamed = files.length > 1 && /^[\w.-]+$/.test(solution ?? " ");
    return isNamed ? `dotnet test ${solution}` : "dotnet test";
  },
  fromCi: usualCommandWith(/ (?:-f|--framework) \S+/g),
  setupSteps({ nearest, find, read }) {
    const projects = find(/\.(?:[cf]sproj|props)$/).map(read);
    const versions = [...new Set(projects.join("\n").match(/(?<=[>;]net)\d+\.\d/g))];
    const inputs = {
      "global-json-file": nearest("global.json")?.path,
      "dotnet-version": versions.map((version) => `${version}.x`).join("\n") || undefined,
    };
    return [{ action: setupDotnet, inputs }];
  },
};
