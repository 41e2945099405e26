import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Backend, outermostFirst } from "./layout.ts";

/** For systems that allow namespaces to bubblewrap only. It has overlays since version 0.11. */
export const bubblewrap: Backend = {
  hasOverlays: true,
  launcher(layout, cwd, workFolder) {
    const everything = layout.isReadOnly
      ? ["--ro-bind", "/", "/", "--dev", "/dev"]
      : ["--dev-bind", "/", "/"];
    const folders = outermostFirst(layout).flatMap(({ folder, changes }, index) => {
      if (changes === undefined) return ["--bind", folder, folder];
      const work = join(workFolder, `work${index}`);
      mkdirSync(work);
      return ["--overlay-src", folder, "--overlay", changes, work, folder];
    });
    return ["bwrap", ...everything, ...folders, "--chdir", cwd, "--"];
  },
};
