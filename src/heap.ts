import { setFlagsFromString } from "node:v8";

/** Left to grow, V8's heap adds tens of megabytes to a process that goes through a lot of text. */
export function keepHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
  setFlagsFromString("--optimize-for-size");
}
