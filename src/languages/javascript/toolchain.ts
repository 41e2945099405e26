import * as z from "zod/mini";
import type { ProjectFiles, SetupStep, Toolchain } from "../toolchain.ts";

const Manifest = z.looseObject({
  name: z.optional(z.string()),
  scripts: z.catch(z.record(z.string(), z.string()), {}),
  engines: z.catch(z.record(z.string(), z.string()), {}),
});
type Manifest = z.infer<typeof Manifest>;

function readManifest({ read }: ProjectFiles, path = "package.json"): Manifest {
  try {
    return Manifest.parse(JSON.parse(read(path)));
  } catch {
    return { scripts: {}, engines: {} };
  }
}

const LOCKFILES = [
  ...["pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"],
  ...["package-lock.json", "npm-shrinkwrap.json"],
];

function packageManager(project: ProjectFiles): string {
  const lock = project.nearest(...LOCKFILES, "pnpm-workspace.yaml", "bunfig.toml");
  const named = readManifest(lock?.beside ?? project).packageManager;
  return /^(pnpm|yarn|bun)/.exec(String(named ?? lock?.name))?.[1] ?? "npm";
}

const isWorkspace = (project: ProjectFiles) =>
  "workspaces" in readManifest(project) || /^packages:/m.test(project.read("pnpm-workspace.yaml"));

const packagesOf = (project: ProjectFiles) =>
  isWorkspace(project)
    ? project.find(/\/package\.json$/).map((path) => readManifest(project, path))
    : [];

/** `npm init` writes a test script that only prints an error. */
const hasScript = ({ scripts }: Manifest, name: string) =>
  name in scripts && !/^echo\b[^&;]*(?:&& exit \d)?$/.test(scripts[name] ?? "");

const IN_EVERY_PACKAGE: Record<string, (script: string) => string> = {
  npm: (script) => `npm run ${script} --workspaces --if-present`,
  pnpm: (script) => `pnpm --recursive run ${script}`,
  bun: (script) => `bun run --filter "*" ${script}`,
};

/** Runs the first of these scripts that the project has, or else that its packages have. */
function scriptCommand(project: ProjectFiles, names: [string, ...string[]]): string | undefined {
  const manager = packageManager(project);
  const own = names.find((name) => hasScript(readManifest(project), name));
  if (own) return `${manager} ${own === "test" && manager !== "bun" ? "" : "run "}${own}`;
  return packagesOf(project).some((manifest) => hasScript(manifest, names[0]))
    ? (IN_EVERY_PACKAGE[manager] ?? IN_EVERY_PACKAGE.npm)?.(names[0])
    : undefined;
}

const TEST_FILE = /[._](?:test|spec)\.[cm]?[jt]sx?$/;

function testCommand(project: ProjectFiles): string | undefined {
  const script = scriptCommand(project, ["test", "test:unit", "test:ci"]);
  const usesBunTest = packageManager(project) === "bun" && project.find(TEST_FILE).length > 0;
  return script ?? (usesBunTest ? "bun test" : undefined);
}

const BUILT_FOLDER = /(?<=["/])(?:dist|build|lib|out)(?=[/"])/g;
const SAMPLED_TESTS = 20;

function buildCommand(project: ProjectFiles): string | undefined {
  const root = readManifest(project);
  if (/\bbuild\b/.test(`${root.scripts.pretest} ${root.scripts.test}`)) return undefined;
  const ignored = project.nearest(".gitignore")?.beside.read(".gitignore") ?? "";
  const namesBuiltFolder = (text: string) =>
    text.match(BUILT_FOLDER)?.some((name) => new RegExp(`(^|/)${name}\\b`, "m").test(ignored));
  const exportsBuild = ({ main, exports }: Manifest) =>
    namesBuiltFolder(JSON.stringify([main, exports]));
  const importsBuild = (test: string) =>
    [...project.read(test).matchAll(/(?:from |require\()['"](.+?)['"]/g)].some(([, path = ""]) =>
      path === root.name ? exportsBuild(root) : /^\./.test(path) && namesBuiltFolder(`${path}/`),
    );
  const tests = project.find(/(?:^tests?\/.*|[._](?:test|spec))\.[cm]?[jt]sx?$/);
  const isNeeded =
    packagesOf(project).some(exportsBuild) || tests.slice(0, SAMPLED_TESTS).some(importsBuild);
  return isNeeded ? scriptCommand(project, ["build"]) : undefined;
}

const PACKAGE_RUNNERS: Record<string, string> = {
  npm: "npx",
  pnpm: "pnpm exec",
  yarn: "yarn",
  bun: "bunx",
};
/** A runner with nothing but flags. Any other word could be a path, or the value of a flag. */
const PLAIN_RUN = /^(vitest|jest|mocha|node(?=.* --test(?: |$)))(?: run)?((?: --[\w=./-]+)*)$/;

function testFilesCommand(project: ProjectFiles, suite: string): string | undefined {
  const [, manager = "npm", rest = suite] =
    /^(?:npx|(npm|pnpm|yarn|bun(?= run))(?: run| exec)?) (.*)/.exec(suite) ?? [];
  const { scripts } = readManifest(project);
  // The runner alone would skip what this script prepares.
  if (`pre${rest}` in scripts) return undefined;
  const [, runner, flags = ""] = PLAIN_RUN.exec(scripts[rest] ?? rest) ?? [];
  if (!runner) return undefined;
  const prefix = runner === "node" ? "" : `${PACKAGE_RUNNERS[manager]} `;
  // A few files alone would miss a coverage threshold.
  const kept = flags.replace(/ --(?:\S*coverage\S*|watch\S*|run(?= |$))/gi, "");
  return `${prefix}${runner === "vitest" ? "vitest run" : runner}${kept} {files}`;
}

const setupNode = {
  name: "actions/setup-node",
  commit: "820762786026740c76f36085b0efc47a31fe5020",
  version: "v7.0.0",
};

function setupSteps(project: ProjectFiles): SetupStep[] {
  const version = project.nearest(".nvmrc", ".node-version");
  const inputs = {
    ...(version ? { "node-version-file": version.path } : { "node-version": "lts/*" }),
    // The automatic cache fails if there is no lockfile at the top of the repository.
    "package-manager-cache": false,
  };
  const lock = project.nearest(...LOCKFILES);
  const home = lock?.beside ?? project;
  const commands = installCommands(home, lock?.name);
  const install = commands.length > 0 ? [{ commands, folder: home.folder }] : [];
  return [{ action: setupNode, inputs }, ...install];
}

/** The last pnpm to write each version of the lockfile and accept that project's settings. */
const PNPM_FOR_LOCKFILE: Record<string, string> = {
  "5.3": "6",
  "5.4": "7",
  "6.0": "8",
  "6.1": "8",
};

function installCommands(project: ProjectFiles, lockfile: string | undefined): string[] {
  const manifest = readManifest(project);
  const manager = packageManager(project);
  if (manager === "npm") {
    const hasDependencies = Object.keys(manifest).some((key) => /ependencies|workspaces/.test(key));
    return lockfile ? ["npm ci"] : hasDependencies ? ["npm install"] : [];
  }
  const lock = lockfile && manager !== "bun" ? project.read(lockfile) : "";
  const frozen = lock.includes("__metadata:") ? " --immutable" : " --frozen-lockfile";
  const install = `${manager} install${lockfile ? frozen : ""}`;
  if (manager !== "bun" && manifest.packageManager) {
    // Newer Node has no corepack. On older Node, --force replaces the one that is there.
    return ["npm install --global --force corepack", "corepack enable", install];
  }
  return [
    `npm install --global ${manager === "pnpm" ? pnpmFor(manifest, lock) : manager}`,
    install,
  ];
}

/** The latest pnpm refuses the projects of earlier ones, so the major version must be named. */
function pnpmFor({ engines }: Manifest, lock: string): string {
  const format = /^lockfileVersion: '?([\d.]+)/m.exec(lock)?.[1] ?? "";
  const [, isMinimum, major = "0"] = /^(>)?\D*(\d+)/.exec(engines.pnpm ?? ">0") ?? [];
  const wanted = isMinimum ? Math.max(Number(major), 10) : Number(major) || 10;
  return `pnpm@${PNPM_FOR_LOCKFILE[format] ?? wanted}`;
}

const PACKAGE_COMMAND =
  "(?:npm|pnpm|yarn|bunx?|npx|node --run)(?! (?:install|add|i) |.*playwright)";
const TEST_SCRIPT =
  "(?:ci:|unit:)?tests?(?![:-](?:lint|type|tsc|format|size|e2e|dts|build|docs|setup|prep))|" +
  "unit|coverage|vitest|jest|mocha|ava|tap|uvu|jasmine";

export const node: Toolchain = {
  name: "Node",
  manifest: /^package\.json$/,
  programs: /^(?:node|npm|npx|pnpm|yarn|bunx?)$/,
  runsTests: new RegExp(`^${PACKAGE_COMMAND}.*? (?:${TEST_SCRIPT})(?=$|[ :-])|^node .*--test\\b`),
  setUpBy: /setup-(?:node|bun)|\b(?:npm|pnpm|yarn|bun) (?:ci|i|install)\b/,
  actions: [setupNode],
  testCommand,
  testFilesCommand,
  buildCommand,
  standsAlone: ({ has }) => has(...LOCKFILES),
  setupSteps,
};
