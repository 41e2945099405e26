import { describe } from "vitest";
import { fake, real, Story } from "./story.ts";

/** Runs the same tests against the fake daemon and, if ROBOREV_BIN is set, the real one. */
export function againstEachDaemon(define) {
  const suite = (start) => () =>
    define((context, options) => Story.begin(context, start, options), start);
  describe("against the fake daemon", suite(fake()));
  // The real daemon polls for jobs every two seconds, so these tests mostly wait.
  describe
    .skipIf(!process.env.ROBOREV_BIN)
    .concurrent("against roborev itself (needs ROBOREV_BIN)", suite(real()));
}
