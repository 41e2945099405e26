/** A folder that can be read as usual, while what is written to it goes somewhere else. */
export interface Overlay {
  folder: string;
  /** Where the writes go. Runs that share this folder see each other's writes. */
  changes: string;
}

/** What a command may write to. All paths are real paths. */
export interface Layout {
  /** Whether a write fails everywhere that `writable` and `overlays` do not cover. */
  isReadOnly: boolean;
  writable: string[];
  overlays: Overlay[];
}

/** One of the system's tools for confining a command. */
export interface Backend {
  hasOverlays: boolean;
  /**
   * Returns the program and arguments to put in front of a command that runs in `cwd`.
   * `workFolder` is empty, and is used by this one command only.
   */
  launcher(layout: Layout, cwd: string, workFolder: string): string[];
}

/** The folders of a layout, each before the folders inside it, which is the order to mount in. */
export function outermostFirst({
  writable,
  overlays,
}: Layout): { folder: string; changes?: string }[] {
  return [...writable.map((folder) => ({ folder })), ...overlays].sort(
    (one, other) => one.folder.length - other.folder.length,
  );
}
