import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { within } from "../fs/entries.ts";
import { LANGUAGES } from "../languages/index.ts";
import type { SandboxFolders } from "../languages/language.ts";

/** The environment in which commands run the copy's code and leave the user's checkout alone. */
export function environmentFor(env: NodeJS.ProcessEnv, folders: SandboxFolders): NodeJS.ProcessEnv {
  const { from, to } = folders;
  const inCopy = (folder: string) => {
    const inside = isAbsolute(folder) ? within(from, folder) : undefined;
    return inside !== undefined && existsSync(join(to, inside)) ? join(to, inside) : folder;
  };
  const result: NodeJS.ProcessEnv = {};
  for (const [name, value = ""] of Object.entries(env)) {
    // Git sets these for a hook, and they would lead git back to the user's repository.
    if (/^GIT_(?:DIR|WORK_TREE|INDEX_FILE)$/.test(name)) continue;
    const hasPaths = /(?:PATH|^PWD|^INIT_CWD)$/i.test(name);
    result[name] = hasPaths ? value.split(delimiter).map(inCopy).join(delimiter) : value;
  }
  for (const { sandbox } of LANGUAGES) {
    Object.assign(result, sandbox?.environment?.(result, folders));
  }
  return result;
}
