import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const MAX_LOG_MB = 16;

export interface LogFile {
  write(chunk: Buffer): void;
  close(tail: string[]): void;
}

/**
 * Saves the start of the output and its last lines. Write errors are ignored, because a full disk
 * must not lose the result of the run.
 */
export function openLog(path: string): LogFile {
  let room = MAX_LOG_MB * 2 ** 20;
  let file: number | undefined;
  const attempt = (action: () => void) => {
    try {
      action();
    } catch {
      room = -1;
    }
  };
  const append = (data: Buffer | string) =>
    attempt(() => file !== undefined && writeFileSync(file, data));
  attempt(() => {
    mkdirSync(dirname(path), { recursive: true });
    file = openSync(path, "w", 0o600);
  });
  return {
    write(chunk) {
      if (room > 0) append(chunk.subarray(0, room));
      room -= chunk.length;
    },
    close(tail) {
      if (room < 0)
        append(`\n[cut at ${MAX_LOG_MB} MB; the last lines follow]\n${tail.join("\n")}\n`);
      attempt(() => file !== undefined && closeSync(file));
    },
  };
}
