import { spawnSync } from "node:child_process";
import { constants, openSync, unlinkSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Pipe {
  reader: Socket;
  /** The descriptor to hand to the command, and then to close. */
  writer: number;
}

/**
 * Opens a real pipe. Node's "pipes" are sockets, which Linux cannot open by name, so commands such
 * as `tee /dev/stderr` would fail. Returns undefined where no pipe is needed or none can be made.
 */
export function openPipe(): Pipe | undefined {
  if (process.platform !== "linux") return undefined;
  const path = join(tmpdir(), `sp-pipe-${process.pid}-${Math.random().toString(36).slice(2)}`);
  if (spawnSync("mkfifo", ["-m", "600", "--", path], { stdio: "ignore" }).status !== 0)
    return undefined;
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY);
  unlinkSync(path);
  return { reader: new Socket({ fd, readable: true, writable: false }), writer };
}
