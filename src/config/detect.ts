import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { peekText } from "../fs/read.ts";

/** The command that runs a project's whole suite, going by its files. */
export function detectTestCommand(root: string): string | null {
  const has = (...names: string[]) => names.some((name) => existsSync(join(root, name)));
  const text = (name: string) => peekText(join(root, name)) ?? "";
  const script = /"test"\s*:\s*"(?!echo \\"Error: no test)/.test(text("package.json"));
  if (script && has("pnpm-lock.yaml")) return "pnpm test";
  if (script && has("yarn.lock")) return "yarn test";
  if (script && has("bun.lock", "bun.lockb")) return "bun run test";
  if (script) return "npm test";
  if (has("go.mod")) return "go test ./...";
  if (has("Cargo.toml"))
    return /^\[workspace]/m.test(text("Cargo.toml")) ? "cargo test --workspace" : "cargo test";
  if (has("pom.xml")) return has("mvnw") ? "./mvnw -B test" : "mvn -B test";
  if (has("build.gradle", "build.gradle.kts"))
    return has("gradlew") ? "./gradlew test" : "gradle test";
  const testFiles = [".", "tests", "test"].flatMap((dir) => {
    try {
      return readdirSync(join(root, dir));
    } catch {
      return [];
    }
  });
  if (has("uv.lock")) return "uv run pytest";
  if (has("poetry.lock")) return "poetry run pytest";
  if (
    has("pyproject.toml", "setup.py", "pytest.ini", "tox.ini") ||
    testFiles.some((f) => /^test_.*\.py$/.test(f))
  ) {
    return `${process.platform === "win32" ? "python" : "python3"} -m pytest`;
  }
  return /^test\s*:/m.test(text("Makefile")) ? "make test" : null;
}
