import { defineConfig } from "vitest/config";
import { trimExeca } from "./scripts/trim-execa.mjs";

export default defineConfig({
  // Tests that import the source get the same trimmed execa as the bundle.
  plugins: [trimExeca],
  test: {
    server: { deps: { inline: [/execa|human-signals|get-stream|npm-run-path|cross-spawn/] } },
    include: ["test/**/*.test.ts"],
    exclude: ["test/fixtures/**"],
    globalSetup: "test/support/setup.ts",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    isolate: false,
  },
});
