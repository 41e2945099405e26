import type { Reader } from "../report.ts";
import { cargo } from "./cargo.ts";
import { go } from "./go.ts";
import { jest } from "./jest.ts";
import { maven } from "./maven.ts";
import { mocha } from "./mocha.ts";
import { nodeSpec } from "./node-spec.ts";
import { nodeTap } from "./node-tap.ts";
import { pytest } from "./pytest.ts";
import { tap } from "./tap.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";

export const READERS: [runner: string, reader: Reader][] = [
  ["node:test", nodeTap],
  ["node:test", nodeSpec],
  ["vitest", vitest],
  ["jest", jest],
  ["mocha", mocha],
  ["pytest", pytest],
  ["unittest", unittest],
  ["go", go],
  ["cargo", cargo],
  ["maven", maven],
  ["tap", tap],
];
