import { defineConfig } from "vitest/config";

// For Stryker: only the tests that call the rules in process can see a mutant.
export default defineConfig({ test: { include: ["test/rules/*.test.ts"] } });
