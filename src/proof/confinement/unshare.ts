import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { within } from "../../fs/entries.ts";
import { type Backend, type Layout, outermostFirst } from "./layout.ts";
import { writableMounts } from "./mounts.ts";

// Confinement with util-linux alone, which every Linux system has: a mount namespace of the
// command's own, set up from an fstab so that one `mount` process does nearly all of the work.

/** `volatile` spares a sync of the whole disk when the command ends. */
const OVERLAY_OPTIONS = "userxattr,volatile,index=off";

/** `mount --all` ignores an entry for the root, so that one is remounted by itself. */
const SCRIPT = `cd "$1" && mount -n --no-canonicalize --all --fstab fstab &&
  { test -z "$2" || mount -n -o "$2" /; } && cd "$3" && shift 3 && exec "$@"`;

/** For root, where it is allowed to mount. Files of all users stay as accessible as they were. */
export const mountNamespace = unshare(["--mount"], []);

/** For anyone. Setting up takes a pretended root, so the command gets the user's own ids back. */
export const userNamespace = unshare(
  ["--mount", "--map-root-user"],
  ["unshare", `--map-user=${process.getuid?.()}`, `--map-group=${process.getgid?.()}`, "--"],
);

function unshare(options: string[], afterwards: string[]): Backend {
  return {
    hasOverlays: true,
    launcher(layout, cwd, workFolder) {
      const remounts = layout.isReadOnly ? readOnlyRemounts(layout) : new Map<string, string>();
      const entries = [
        ...folderEntries(layout, workFolder),
        ...[...remounts].map(([folder, flags]) => `sp ${escaped(folder)} none ${flags}`),
      ];
      writeFileSync(join(workFolder, "fstab"), `${entries.join("\n")}\n`);
      const script = ["/bin/sh", "-c", SCRIPT, "sh", workFolder, remounts.get("/") ?? "", cwd];
      return ["unshare", ...options, "--", ...script, ...afterwards];
    },
  };
}

/**
 * Each folder is first mounted inside the work folder, while no overlay hides it yet, and then
 * bound to its place. Links stand for the paths, because mount options cannot contain every name.
 */
function folderEntries(layout: Layout, workFolder: string): string[] {
  const folders = outermostFirst(layout);
  const staged = folders.map(({ folder, changes }, index) => {
    const named = (name: string) => join(workFolder, `${name}${index}`);
    mkdirSync(named("mount"));
    symlinkSync(folder, named("lower"));
    if (changes === undefined) return `lower${index} mount${index} none rbind`;
    mkdirSync(named("work"));
    symlinkSync(changes, named("upper"));
    const layers = `lowerdir=lower${index},upperdir=upper${index},workdir=work${index}`;
    return `sp mount${index} overlay ${layers},${OVERLAY_OPTIONS}`;
  });
  const bound = folders.map(({ folder }, index) => `mount${index} ${escaped(folder)} none rbind`);
  return [...staged, ...bound];
}

/** The options that make each other mount read-only. The kernel insists on those that it has. */
function readOnlyRemounts(layout: Layout): Map<string, string> {
  const covered = outermostFirst(layout).map(({ folder }) => folder);
  return new Map(
    writableMounts()
      .filter(({ folder }) => covered.every((other) => within(other, folder) === undefined))
      .map(({ folder, options }) => {
        const kept = options.filter((option) => /^no(?:suid|dev|exec)$|atime$/.test(option));
        return [folder, ["remount", "bind", "ro", ...kept].join()];
      }),
  );
}

function escaped(path: string): string {
  return path.replace(
    /[ \t\n\\]/g,
    (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
}
