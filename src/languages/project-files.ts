import { type Dirent, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { peekText } from "../fs/read.ts";
import type { ProjectFiles } from "./toolchain.ts";

const NOT_SEARCHED =
  /^[._]|^(?:node_modules|vendor|third_party|deps|venv|env|target|build|dist|out|obj|Pods)$/;
const MAX_FOLDERS = 1500;

/** The files of `folder`, which is "" or ends in a slash, in the repository at `top`. */
export function projectFiles(top: string, folder: string, list?: () => string[]): ProjectFiles {
  const at = (path: string) => join(top, folder, path);
  let listing: string[] | undefined;
  const files = () => {
    listing ??= list?.() ?? listFiles(at("."));
    return listing;
  };
  const project: ProjectFiles = {
    folder,
    has: (...paths) => paths.some((path) => existsSync(at(path))),
    read: (path) => peekText(at(path)) ?? "",
    find: (pattern) => files().filter((path) => pattern.test(path)),
    below: (inner) =>
      projectFiles(top, folder + inner, () =>
        files().flatMap((path) => (path.startsWith(inner) ? path.slice(inner.length) : [])),
      ),
    nearest(...names) {
      const name = names.find((candidate) => project.has(candidate));
      if (name) return { name, path: folder + name, beside: project };
      if (folder === "") return undefined;
      return projectFiles(top, folder.replace(/[^/]+\/$/, "")).nearest(...names);
    },
  };
  return project;
}

/** Lists shallow folders first, so that a huge tree costs little and loses only its depths. */
function listFiles(root: string): string[] {
  const folders = [""];
  const files: string[] = [];
  for (const folder of folders) {
    const entries = entriesOf(join(root, folder));
    if (folder !== "" && entries.some(({ name }) => name === ".git")) continue;
    for (const entry of entries) {
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (folders.length < MAX_FOLDERS && !NOT_SEARCHED.test(entry.name)) {
        folders.push(`${folder}${entry.name}/`);
      }
    }
  }
  return files;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that cannot be read has no tests that could be run.
    return [];
  }
}
