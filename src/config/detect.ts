import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { peekText } from "../fs/read.ts";
import { LANGUAGES } from "../languages/index.ts";
import type { ProjectFiles } from "../languages/language.ts";

/** The command that runs a project's whole suite, judging by its files. */
export function detectTestCommand(root: string): string | null {
  const project: ProjectFiles = {
    has: (...paths) => paths.some((path) => existsSync(join(root, path))),
    read: (path) => peekText(join(root, path)) ?? "",
    list: (folder) =>
      statSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory()
        ? readdirSync(join(root, folder))
        : [],
  };
  for (const language of LANGUAGES) {
    const command = language.testCommand(project);
    if (command) return command;
  }
  return /^test\s*:/m.test(project.read("Makefile")) ? "make test" : null;
}
