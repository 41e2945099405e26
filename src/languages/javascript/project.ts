import type { CiProject, ProjectFiles, SetupStep } from "../language.ts";

export function testCommand({ has, read }: ProjectFiles): string | undefined {
  // `npm init` writes a test script that only prints an error.
  if (!/"test"\s*:\s*"(?!echo \\"Error: no test)/.test(read("package.json"))) return undefined;
  if (has("pnpm-lock.yaml")) return "pnpm test";
  if (has("yarn.lock")) return "yarn test";
  return has("bun.lock", "bun.lockb") ? "bun run test" : "npm test";
}

const PACKAGE_RUNNERS: Record<string, string> = {
  npm: "npx",
  pnpm: "pnpm exec",
  yarn: "yarn",
  bun: "bunx",
};
/** A runner with nothing but flags. Any other word could be a path, or the value of a flag. */
const PLAIN_RUN = /^(vitest|jest|mocha|node(?=.* --test(?: |$)))(?: run)?((?: --[\w=./-]+)*)$/;

export function testFilesCommand({ read }: ProjectFiles, suite: string): string | undefined {
  const manager = /^(npm|pnpm|yarn|bun(?= run))(?: run)? test$/.exec(suite)?.[1];
  const manifest = read("package.json");
  // The runner alone would skip what this script prepares.
  if (manager && /"pretest"\s*:/.test(manifest)) return undefined;
  const script = manager ? /"test"\s*:\s*"(.*?)"/.exec(manifest)?.[1] : suite.replace(/^npx /, "");
  const [, runner, flags = ""] = PLAIN_RUN.exec(script ?? "") ?? [];
  if (!runner) return undefined;
  const prefix = runner === "node" ? "" : `${PACKAGE_RUNNERS[manager ?? "npm"]} `;
  // A few files alone would miss a coverage threshold.
  const kept = flags.replace(/ --(?:\S*coverage\S*|watch\S*|run(?= |$))/gi, "");
  return `${prefix}${runner === "vitest" ? "vitest run" : runner}${kept} {files}`;
}

export const setupAction = {
  name: "actions/setup-node",
  commit: "820762786026740c76f36085b0efc47a31fe5020",
  version: "v7.0.0",
};

export function setupSteps(project: CiProject): SetupStep[] {
  if (!project.has("package.json") && !/^node\b/.test(project.testCommand)) return [];
  const version = project.nearest(".nvmrc", ".node-version");
  const inputs = version ? { "node-version-file": version.path } : { "node-version": "lts/*" };
  return [{ action: setupAction, inputs }, ...installSteps(project)];
}

function installSteps({ folder, readFromTop, nearest }: CiProject): SetupStep[] {
  const lock = nearest(
    ...["pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"],
    ...["package-lock.json", "npm-shrinkwrap.json"],
  );
  const manifest = readFromTop(`${lock?.folder ?? folder}package.json`);
  if (!lock) {
    const hasDependencies = /"(\w*[dD]ependencies|workspaces)"/.test(manifest);
    return hasDependencies ? [{ commands: ["npm install"], folder }] : [];
  }
  const manager = /^(pnpm|yarn|bun)/.exec(lock.name)?.[1];
  if (!manager) return [{ commands: ["npm ci"], folder: lock.folder }];
  // Newer Node has no corepack. On older Node, --force replaces the one that is there.
  const getManager =
    manager !== "bun" && manifest.includes('"packageManager"')
      ? ["npm install --global --force corepack", "corepack enable"]
      : [`npm install --global ${manager}`];
  const isYarnBerry = manager === "yarn" && readFromTop(lock.path).includes("__metadata:");
  const install = `${manager} install ${isYarnBerry ? "--immutable" : "--frozen-lockfile"}`;
  return [{ commands: [...getManager, install], folder: lock.folder }];
}
