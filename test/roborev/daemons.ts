import { describe } from "vitest";
import { fake, real, Story } from "./story.ts";

/** Defines the same scenarios against the fake daemon and, when ROBOREV_BIN names one, against roborev itself. */
export function againstEachDaemon(define) {
  const suite = (start) => () =>
    define((context, options) => Story.begin(context, start, options), start);
  describe("against the fake daemon", suite(fake()));
  // Its workers look for jobs every two seconds, so these mostly wait.
  describe
    .skipIf(!process.env.ROBOREV_BIN)
    .concurrent("against roborev itself (needs ROBOREV_BIN)", suite(real()));
}
