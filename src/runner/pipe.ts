import { spawnSync } from "node:child_process";
import { constants, openSync, unlinkSync } from "node:fs";
import { Socket } from "node:net";

export interface Pipe {
  reader: Socket;
  /** The descriptor to hand to the command, and then to close. */
  writer: number;
}

/**
 * What Node calls a pipe is a socket, and Linux cannot open a socket by name. Commands that work in a terminal, such
 * as `tee /dev/stderr` or `--junitxml=/dev/stdout`, need a real one. Undefined where none is needed or can be made.
 */
export function openPipe(): Pipe | undefined {
  if (process.platform !== "linux") return undefined;
  const path = `${process.env.TMPDIR || "/tmp"}/sp-pipe-${process.pid}-${Math.random().toString(36).slice(2)}`;
  if (spawnSync("mkfifo", ["-m", "600", "--", path], { stdio: "ignore" }).status !== 0)
    return undefined;
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY);
  unlinkSync(path);
  return { reader: new Socket({ fd, readable: true, writable: false }), writer };
}
