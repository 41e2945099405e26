import { join } from "node:path";
import { getSetting, setSetting } from "../../config/edit.ts";
import { parseConfig } from "../../config/parse.ts";
import { CONFIG, HOME } from "../../fs/layout.ts";
import { withLock } from "../../fs/lock.ts";
import { peekText, readText } from "../../fs/read.ts";
import { requireRoot } from "../../fs/root.ts";
import { replaceFile } from "../../fs/write.ts";
import { portableCommand } from "../../redaction/commands.ts";
import type { Run } from "../call.ts";
import { say, sayJson, sayLine, warn } from "../output.ts";

export const run: Run = async ({ cwd, args: [key, value] }) => {
  const root = requireRoot(cwd);
  const read = () => readText(join(root, CONFIG)) ?? "";
  if (key !== undefined && value !== undefined) {
    const isCommand = ["testCommand", "testFilesCommand", "gate.build"].includes(key);
    const stored = isCommand ? portableCommand(value, root) : value;
    await withLock(root, async () => replaceFile(root, CONFIG, setSetting(read(), key, stored)));
  }
  const config = parseConfig(read());
  const setting = key === undefined ? config : getSetting(config, key);
  if (value !== undefined) {
    sayLine(`${key} is now ${JSON.stringify(setting)}.`);
    say("The gate will use this once the change is on the base branch.");
    const manifest = key === "roborev.ci" ? peekText(join(root, HOME, "action/action.yml")) : "";
    if (setting === "review" && manifest && !manifest.includes("roborev-review")) {
      warn(
        "this project's copy of the Action refuses that value; first merge a new copy, made by " +
          "`sp init --github` without this setting",
      );
    }
  } else if (setting !== null && typeof setting === "object") sayJson(setting);
  else say(String(setting ?? ""));
  return 0;
};
