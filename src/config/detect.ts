import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { peekText } from "../fs/read.ts";
import { LANGUAGES } from "../languages/index.ts";
import type { ProjectFiles } from "../languages/language.ts";

/** The command that runs a project's whole suite, judging by its files. */
export function detectTestCommand(root: string): string | null {
  const project = filesOf(root);
  for (const language of LANGUAGES) {
    const command = language.testCommand(project);
    if (command) return command;
  }
  return /^test\s*:/m.test(project.read("Makefile")) ? "make test" : null;
}

/** The command that runs some of the suite's test files, if the suite's runner is a known one. */
export function detectTestFilesCommand(root: string, suite: string): string | undefined {
  return LANGUAGES.map((language) => language.testFilesCommand?.(filesOf(root), suite)).find(
    Boolean,
  );
}

function filesOf(root: string): ProjectFiles {
  return {
    has: (...paths) => paths.some((path) => existsSync(join(root, path))),
    read: (path) => peekText(join(root, path)) ?? "",
    list: (folder) =>
      statSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory()
        ? readdirSync(join(root, folder))
        : [],
  };
}
