import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundle } from "../../scripts/bundle.mjs";

/** Builds a package for the tests to run, so that they never depend on dist/ being current. */
export default async function setup() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "sp-test-")));
  const home = join(scratch, "package");
  await bundle(join(home, "dist"));
  for (const entry of ["skills", "hooks", "bin", "action.yml", "package.json"].filter((name) =>
    existsSync(name),
  )) {
    cpSync(entry, join(home, entry), { recursive: true });
  }
  process.env.SP_TEST_DIST = join(home, "dist");
  process.env.SP_TEST_TMP = join(scratch, "repos");
  mkdirSync(process.env.SP_TEST_TMP);
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
