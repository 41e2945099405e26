import { type ProjectFiles, type Toolchain, usualCommandWith } from "../toolchain.ts";

const setupDart = {
  name: "dart-lang/setup-dart",
  commit: "65eb853c7ba17dde3be364c3d2858773e7144260",
  version: "v1.7.2",
};
const setupFlutter = {
  name: "subosito/flutter-action",
  commit: "1a449444c387b1966244ae4d4f8c696479add0b2",
  version: "v2.23.0",
};

const programOf = ({ read }: ProjectFiles) =>
  /\bsdk:\s*flutter\b/.test(read("pubspec.yaml")) ? "flutter" : "dart";

export const dart: Toolchain = {
  name: "Dart",
  manifest: /^pubspec\.yaml$/,
  programs: /^(?:dart|flutter)$/,
  runsTests: /^(?:dart|flutter) (?:run )?test\b/,
  testFiles: /_test\.dart$/,
  setUpBy: /setup-dart|flutter/,
  actions: [setupDart, setupFlutter],
  testCommand: (project) => (project.has("test") ? `${programOf(project)} test` : undefined),
  fromCi: usualCommandWith(),
  standsAlone: () => true,
  setupSteps: (project) => [
    { action: programOf(project) === "dart" ? setupDart : setupFlutter, inputs: {} },
    { commands: [`${programOf(project)} pub get`], folder: project.folder },
  ],
};
