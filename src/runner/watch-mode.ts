import { stripControlCodes } from "./control-codes.ts";
import { Lines } from "./lines.ts";
import { anyOf } from "./patterns.ts";

/** What test runners print last when they begin to wait. A compiler's words are not among them. */
const WAITING = anyOf([
  /(?:PASS +Waiting|FAIL +Tests failed\. Watching) for file changes|^ +press h to show help/,
  /\[mocha\] waiting for changes|^Watch Usage|^ › Press Enter to trigger a test run/,
  /Type `[a-z]` (?:and press|followed by) enter|^Waiting for changes to input files/,
  /^dotnet watch .*Waiting for a file to change|^Watching \d+ directories/,
]);
/** Jest and Bun say no more than this when they have no terminal. */
const FINISHED = /^Ran all test suites|^No tests found related to |^Ran \d+ tests? across /;
const WATCH_FLAG = /\s--watch(?:All)?(?:=true)?(?!\S| false)/;

const SURE_MS = 2_000;
const SUSPECT_MS = 10_000;

/** Notices a command that has run its tests and now waits for a file to change. */
export class WatchModeDetector {
  private readonly lines = new Lines((line) => this.read(stripControlCodes(line).trimEnd()));
  private readonly onWaiting: (isSure: boolean) => void;
  private hasFlag: boolean;
  private lastLine = "";
  private timer: NodeJS.Timeout | undefined;

  constructor(command: string, onWaiting: (isSure: boolean) => void) {
    this.hasFlag = WATCH_FLAG.test(command);
    this.onWaiting = onWaiting;
  }

  write(chunk: Buffer): void {
    this.stop();
    // Only the end of a large chunk can matter, and decoding all of it would be slow.
    this.lines.write(chunk.subarray(-4096).toString());
    const hasFinished = FINISHED.test(this.lastLine);
    const isSure = WAITING.test(this.lastLine) || (this.hasFlag && hasFinished);
    if (!isSure && !this.hasFlag && !hasFinished) return;
    this.timer = setTimeout(() => this.onWaiting(isSure), isSure ? SURE_MS : SUSPECT_MS);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private read(line: string): void {
    if (line) this.lastLine = line;
    // Package managers print the script that they run.
    this.hasFlag ||= /^[>$] /.test(line) && WATCH_FLAG.test(line);
  }
}
