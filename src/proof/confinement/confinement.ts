import { spawnSync } from "node:child_process";
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmdirSync,
  statSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { codeOf } from "../../errors.ts";
import { within } from "../../fs/entries.ts";
import { sharedCaches } from "../../languages/installed.ts";
import { bubblewrap } from "./bubblewrap.ts";
import type { Backend, Layout, Overlay } from "./layout.ts";
import { readMounts, splitAtMounts } from "./mounts.ts";
import { seatbelt } from "./seatbelt.ts";
import { mountNamespace, userNamespace } from "./unshare.ts";

/** How to start a command. */
export interface Launch {
  launcher: string[];
  env: NodeJS.ProcessEnv;
  /** The folders whose writes are diverted. */
  overlays?: Overlay[];
}

/** Gives the launch of each command that runs on one version of the code. */
export type Launcher = (cwd: string) => Launch;

export const DIRECTLY: Launcher = () => ({ launcher: [], env: {} });

const LINUX = [...(process.getuid?.() === 0 ? [mountNamespace] : []), userNamespace, bubblewrap];
const BY_SYSTEM: Partial<Record<NodeJS.Platform, Backend[]>> = { linux: LINUX, darwin: [seatbelt] };
const BACKENDS = BY_SYSTEM[process.platform] ?? [];

/** Variables that point tools at a folder of theirs, such as GOCACHE and CARGO_HOME. */
const TOOL_FOLDER = /CACHE|_HOME$|^GOPATH$|STORE_DIR$/i;
/** Set by Claude Code, Codex and Gemini CLI for the commands that they confine. */
const AGENT_SANDBOX = /^(?:SANDBOX_RUNTIME|CODEX_SANDBOX\w*|SANDBOX)$/;

/** Keeps the commands of one sandbox from writing where they should not. */
export class Confinement {
  /** Whether the latest launcher throws away what its commands write to the checkout. */
  shieldsCheckout = false;
  private readonly folder: string;
  private readonly checkout: string;
  private readonly env: NodeJS.ProcessEnv;
  private readonly keepsWrites: boolean;
  /** Folders in which what a mutant writes is kept, so that its probes can report. */
  readonly shared: string[] = [];
  private borrowed: { backend: Backend; overlays: Overlay[] } | undefined;
  private forMutants: (() => Launcher) | null | undefined;

  /**
   * `folder` is scratch space, and `checkout` is the top of the tree under test. Without
   * `keepsWrites`, even what a mutant writes to that tree is thrown away, where the system can.
   */
  constructor(
    folder: string,
    checkout: string,
    env: NodeJS.ProcessEnv,
    { keepsWrites = true } = {},
  ) {
    this.keepsWrites = keepsWrites;
    this.folder = folder;
    this.checkout = realpathSync(checkout);
    this.env = env;
  }

  /**
   * From now on, what any command writes to these folders is seen only by this sandbox's commands.
   * Returns false, and changes nothing, if the system cannot do that.
   */
  protect(folders: string[]): boolean {
    const backends = BACKENDS.filter(({ hasOverlays }) => hasOverlays);
    if (backends.length === 0) return false;
    const overlays = this.overlaysOn(outermost(folders.filter(existsSync).map(realPath)));
    const layout = { isReadOnly: false, writable: this.ownFolders(overlays), overlays };
    const backend = backends.find((one) => this.works(one, layout));
    this.borrowed = backend && { backend, overlays };
    return backend !== undefined;
  }

  /** Returns whether any folder was protected. */
  unprotect(): boolean {
    const wasProtecting = this.borrowed !== undefined;
    this.borrowed = undefined;
    return wasProtecting;
  }

  /** For code that someone wrote: it may write anywhere but to the protected folders. */
  ordinary(): Launcher {
    this.shieldsCheckout = false;
    if (!this.borrowed) return DIRECTLY;
    const { backend, overlays } = this.borrowed;
    const layout = { isReadOnly: false, writable: this.ownFolders(overlays), overlays };
    return (cwd) => ({
      launcher: backend.launcher(layout, cwd, this.newFolder()),
      env: {},
      overlays,
    });
  }

  /** Whether this system can confine a mutant. */
  isAvailable(): boolean {
    if (this.forMutants === undefined) this.forMutants = this.findConfinement() ?? null;
    return this.forMutants !== null;
  }

  /** For one mutant: it may write only to the checkout. */
  confined(): Launcher {
    const launcher = this.isAvailable() && this.forMutants?.();
    if (!launcher) throw new Error("a mutant was about to run with no confinement");
    return launcher;
  }

  /** Throwing writes away is preferred to refusing them, because tests then behave as usual. */
  private findConfinement(): (() => Launcher) | undefined {
    const backends = this.borrowed ? [this.borrowed.backend] : BACKENDS;
    const choices = [
      ...backends.filter((one) => one.hasOverlays).map((backend) => ({ backend, discards: true })),
      ...backends.map((backend) => ({ backend, discards: false })),
    ];
    const choice = choices.find((one) => this.works(one.backend, this.mutantLayout(one.discards)));
    if (!choice) return isInAgentSandbox(this.env) ? () => DIRECTLY : undefined;
    return () => {
      const layout = this.mutantLayout(choice.discards);
      this.shieldsCheckout = !layout.writable.includes(this.checkout);
      const env = choice.discards ? {} : { TMPDIR: layout.writable[1] };
      return (cwd) => ({
        launcher: choice.backend.launcher(layout, cwd, this.newFolder()),
        env,
        overlays: layout.overlays,
      });
    };
  }

  private mutantLayout(discards: boolean): Layout {
    const kept = (this.borrowed?.overlays ?? []).map((overlay) => this.branchOff(overlay));
    if (!discards) {
      const caches = sharedCaches(this.env, this.env.HOME ?? homedir());
      const writable = [
        this.checkout,
        this.newFolder(),
        ...existingFolders(caches),
        ...this.shared,
      ];
      return { isReadOnly: true, writable, overlays: kept };
    }
    const isCovered = (folder: string) =>
      [this.checkout, ...kept.map((one) => one.folder)].some((other) => other === folder);
    const folders = usualFolders(this.env).filter((folder) => !isCovered(folder));
    const overlays = this.overlaysOn(folders).filter(({ folder }) => !isCovered(folder));
    const own = this.keepsWrites ? [] : this.overlaysOn([this.checkout]);
    const writable = this.keepsWrites ? [this.checkout, ...this.shared] : this.shared;
    return { isReadOnly: true, writable, overlays: [...overlays, ...own, ...kept] };
  }

  /** A mutant sees what earlier commands wrote to a folder, but leaves nothing for later ones. */
  private branchOff({ folder, changes }: Overlay): Overlay {
    const copy = this.newFolder();
    // An overlay records deletions as device files and attributes, which Node cannot copy.
    spawnSync("cp", ["-a", `${changes}/.`, copy], { stdio: "ignore" });
    return { folder, changes: copy };
  }

  /** The checkout needs a mount of its own only where an overlay would otherwise hide it. */
  private ownFolders(overlays: Overlay[]): string[] {
    return overlays.some(({ folder }) => within(folder, this.checkout)) ? [this.checkout] : [];
  }

  private overlaysOn(folders: string[]): Overlay[] {
    const mounts = readMounts();
    return [...new Set(folders.flatMap((folder) => splitAtMounts(folder, mounts)))].map(
      (folder) => {
        const changes = this.newFolder();
        // The top of an overlay shows the mode of the folder that takes its writes.
        chmodSync(changes, statSync(folder).mode | 0o700);
        return { folder, changes };
      },
    );
  }

  /** Tries a layout for real. Writes that it should stop must not reach the disk. */
  private works(backend: Backend, layout: Layout): boolean {
    const escaped = join(this.newFolder(), "escaped");
    const script = layout.isReadOnly ? 'test -w . && { echo > "$0"; true; }' : "true";
    const [program = "", ...args] = backend.launcher(layout, this.checkout, this.newFolder());
    const { status } = spawnSync(program, [...args, "/bin/sh", "-c", script, escaped], {
      cwd: this.checkout,
      env: this.env,
      stdio: "ignore",
      timeout: 10_000,
    });
    return status === 0 && !existsSync(escaped);
  }

  private newFolder(): string {
    mkdirSync(this.folder, { recursive: true });
    return mkdtempSync(join(this.folder, "/"));
  }
}

/** The folders in which tests and tools usually write: home, temporary folders and caches. */
function usualFolders(env: NodeJS.ProcessEnv): string[] {
  const named = Object.entries(env).flatMap(([name, value = ""]) =>
    TOOL_FOLDER.test(name) && isAbsolute(value) ? value : [],
  );
  const home = existingFolders([env.HOME ?? homedir()]);
  const temporary = existingFolders([env.TMPDIR ?? tmpdir(), "/tmp", "/var/tmp", "/dev/shm"]);
  const tools = outermost([...home, ...existingFolders(named)]);
  return [...new Set([...home, ...temporary, ...tools])].filter((folder) => folder !== "/");
}

function existingFolders(paths: string[]): string[] {
  return paths.flatMap((path) => {
    try {
      accessSync(`${path}/.`, constants.W_OK);
      return realPath(path);
    } catch {
      return [];
    }
  });
}

const realPath = (path: string): string => realpathSync(path);

function outermost(folders: string[]): string[] {
  const distinct = [...new Set(folders)];
  return distinct.filter((folder) => !distinct.some((other) => within(other, folder)));
}

/** The variable alone is not believed: a write to the home folder must also fail. */
function isInAgentSandbox(env: NodeJS.ProcessEnv): boolean {
  if (!Object.keys(env).some((name) => AGENT_SANDBOX.test(name))) return false;
  try {
    rmdirSync(mkdtempSync(join(env.HOME ?? homedir(), ".sp-")));
    return false;
  } catch (error) {
    return codeOf(error) !== "ENOENT";
  }
}
