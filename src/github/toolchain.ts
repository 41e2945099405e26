import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import * as z from "zod/mini";
import { messageOf, Refusal } from "../errors.ts";
import { peekText } from "../fs/read.ts";
import type { Repo } from "../git/repo.ts";
import { official, type Step, shell } from "./steps.ts";

/** A project's files. Paths and folders are from the top of the repository. */
interface Project {
  folder: string;
  testCommand: string;
  has: (name: string) => boolean;
  read: (path: string) => string;
  /** The first of these in the project's folder or above it, as a workspace keeps its lockfile at the top. */
  nearest: (...names: string[]) => { name: string; folder: string; path: string } | undefined;
}

/** The steps that set up each toolchain that the project uses, and install its dependencies. */
export function toolchainSteps({ top, prefix }: Repo, testCommand: string | null): Step[] {
  const parts = prefix.split("/").slice(0, -1);
  const folders = [...parts.map((_, up) => `${parts.slice(0, parts.length - up).join("/")}/`), ""];
  const project: Project = {
    folder: prefix,
    testCommand: testCommand ?? "",
    has: (name) => existsSync(join(top, prefix, name)),
    read: (path) => peekText(join(top, path)) ?? "",
    nearest: (...names) =>
      folders
        .flatMap((folder) => names.map((name) => ({ name, folder, path: folder + name })))
        .find(({ path }) => existsSync(join(top, path))),
  };
  return [node, python, go, rust, java].flatMap((toolchain) => toolchain(project));
}

function node({ folder, has, read, nearest, testCommand }: Project): Step[] {
  if (!has("package.json") && !/^node\b/.test(testCommand)) return [];
  const version = nearest(".nvmrc", ".node-version");
  const setUp = official(
    "setup-node",
    version ? { "node-version-file": version.path } : { "node-version": "lts/*" },
  );
  const lock = nearest(
    "pnpm-lock.yaml",
    "yarn.lock",
    "bun.lock",
    "bun.lockb",
    "package-lock.json",
    "npm-shrinkwrap.json",
  );
  const manifest = read(`${lock?.folder ?? folder}package.json`);
  if (!lock)
    return /"(\w*[dD]ependencies|workspaces)"/.test(manifest)
      ? [setUp, shell(["npm install"], folder)]
      : [setUp];
  const manager = /^(pnpm|yarn|bun)/.exec(lock.name)?.[1];
  if (!manager) return [setUp, shell(["npm ci"], lock.folder)];
  const isNamed = manager !== "bun" && manifest.includes('"packageManager"');
  // Newer Node has no corepack; on older Node, --force replaces the one that is there.
  const tool = isNamed
    ? ["npm install --global --force corepack", "corepack enable"]
    : [`npm install --global ${manager}`];
  const isBerry = manager === "yarn" && read(lock.path).includes("__metadata:");
  return [
    setUp,
    shell(
      [...tool, `${manager} install ${isBerry ? "--immutable" : "--frozen-lockfile"}`],
      lock.folder,
    ),
  ];
}

const Table = z.optional(z.record(z.string(), z.unknown()));
const Pyproject = z.object({
  project: z.optional(z.object({ "optional-dependencies": Table })),
  "build-system": Table,
  "dependency-groups": Table,
});
const FOR_TESTS = ["test", "tests", "testing", "dev"];
const REQUIREMENTS = [
  "requirements.txt",
  ...FOR_TESTS.flatMap((use) => [
    `requirements-${use}.txt`,
    `requirements_${use}.txt`,
    `${use}-requirements.txt`,
    `requirements/${use}.txt`,
  ]),
];

function python(project: Project): Step[] {
  const { folder, has, nearest, testCommand } = project;
  const isPython =
    ["pyproject.toml", "setup.py", "requirements.txt"].some(has) ||
    /\b(pytest|python3?|tox)\b/.test(testCommand);
  if (!isPython) return [];
  const version = nearest(".python-version");
  const setUp = official(
    "setup-python",
    version ? { "python-version-file": version.path } : { "python-version": "3.x" },
  );
  const lock = nearest("uv.lock", "poetry.lock")?.name;
  if (lock === "uv.lock")
    return [
      setUp,
      shell(["pipx install uv", "uv sync --locked --all-extras --all-groups"], folder),
    ];
  if (lock === "poetry.lock")
    return [setUp, shell(["pipx install poetry", "poetry install --all-extras"], folder)];
  const wanted = pipArguments(project);
  if (wanted.length === 0) return [setUp];
  const upgrade = wanted.some((word) => word.startsWith("--group"))
    ? ["python -m pip install --upgrade pip"]
    : [];
  return [setUp, shell([...upgrade, `python -m pip install ${wanted.join(" ")}`], folder)];
}

function pipArguments({ folder, has, read, testCommand }: Project): string[] {
  const path = `${folder}pyproject.toml`;
  let pyproject: z.infer<typeof Pyproject>;
  try {
    pyproject = Pyproject.parse(parseToml(read(path)));
  } catch (error) {
    throw new Refusal(`${path} cannot be read; mend it, and run this again: ${messageOf(error)}`);
  }
  const forTests = (table: z.infer<typeof Table>) =>
    FOR_TESTS.filter((name) => table && name in table);
  const extras = forTests(pyproject.project?.["optional-dependencies"]);
  // Editable, so that the tests see the files that the gate swaps.
  const itself = `--editable ${extras.length > 0 ? `".[${extras.join(",")}]"` : "."}`;
  return [
    ...REQUIREMENTS.filter(has).map((name) => `-r ${name}`),
    ...(pyproject.project || pyproject["build-system"] || has("setup.py") ? [itself] : []),
    ...forTests(pyproject["dependency-groups"]).map((name) => `--group ${name}`),
    ...(/\b(pytest|tox)\b/.exec(testCommand)?.slice(1) ?? []),
  ];
}

function go({ has, nearest, testCommand }: Project): Step[] {
  const module =
    has("go.mod") || has("go.work") || /^go\b/.test(testCommand)
      ? nearest("go.work", "go.mod")
      : undefined;
  return module
    ? [
        official("setup-go", { "go-version-file": module.path }),
        shell(["go mod download"], module.folder),
      ]
    : [];
}

/** GitHub's runners have rustup, which follows a rust-toolchain file by itself. */
function rust({ folder, has, nearest }: Project): Step[] {
  return has("Cargo.toml")
    ? [shell([`cargo fetch${nearest("Cargo.lock") ? " --locked" : ""}`], folder)]
    : [];
}

function java({ has, nearest }: Project): Step[] {
  if (!["pom.xml", "build.gradle", "build.gradle.kts"].some(has)) return [];
  const version = nearest(".java-version");
  return [
    official("setup-java", {
      distribution: "temurin",
      ...(version ? { "java-version-file": version.path } : { "java-version": "21" }),
    }),
  ];
}
