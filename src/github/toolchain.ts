import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { messageOf, Refusal } from "../errors.ts";
import { peekText } from "../fs/read.ts";
import type { Repo } from "../git/repo.ts";
import { LANGUAGES } from "../languages/index.ts";
import type { CiProject } from "../languages/language.ts";
import { shell, type WorkflowStep } from "./steps.ts";

/** The steps that set up each toolchain that the project uses, and install its dependencies. */
export function toolchainSteps({ top, prefix }: Repo, testCommand: string | null): WorkflowStep[] {
  const names = prefix.split("/").slice(0, -1);
  const folders = [...names.map((_, up) => `${names.slice(0, names.length - up).join("/")}/`), ""];
  const readFromTop = (path: string) => peekText(join(top, path)) ?? "";
  const project: CiProject = {
    folder: prefix,
    testCommand: testCommand ?? "",
    has: (...paths) => paths.some((path) => existsSync(join(top, prefix, path))),
    readFromTop,
    tomlKeys: (name, ...table) => tomlKeys(prefix + name, readFromTop(prefix + name), table),
    nearest: (...wanted) =>
      folders
        .flatMap((folder) => wanted.map((name) => ({ name, folder, path: folder + name })))
        .find(({ path }) => existsSync(join(top, path))),
  };
  return LANGUAGES.flatMap((language) => language.setupSteps(project)).map((step) =>
    "action" in step
      ? { uses: `${step.action.name}@${step.action.commit}`, with: step.inputs }
      : shell(step.commands, step.folder),
  );
}

function tomlKeys(path: string, text: string, table: string[]): string[] | undefined {
  let value: unknown;
  try {
    value = parseToml(text);
  } catch (error) {
    const problem = `${path} cannot be read: ${messageOf(error)}`;
    throw new Refusal("manifest-invalid", problem, "fix the file, and run this command again");
  }
  for (const key of table) value = (value as Record<string, unknown> | undefined)?.[key];
  return value && typeof value === "object" ? Object.keys(value) : undefined;
}
