import type { Reader } from "../report.ts";
import { ava } from "./ava.ts";
import { bun } from "./bun.ts";
import { cargo } from "./cargo.ts";
import { ctest } from "./ctest.ts";
import { exunit } from "./exunit.ts";
import { go } from "./go.ts";
import { gotestsum } from "./gotestsum.ts";
import { gradle } from "./gradle.ts";
import { jest } from "./jest.ts";
import { maven } from "./maven.ts";
import { minitest } from "./minitest.ts";
import { mocha } from "./mocha.ts";
import { nextest } from "./nextest.ts";
import { nodeSpec } from "./node-spec.ts";
import { nodeTap } from "./node-tap.ts";
import { phpunit } from "./phpunit.ts";
import { pytest } from "./pytest.ts";
import { rspec } from "./rspec.ts";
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
  ["ava", ava],
  ["bun", bun],
  ["ctest", ctest],
  ["exunit", exunit],
  ["gotestsum", gotestsum],
  ["gradle", gradle],
  ["minitest", minitest],
  ["nextest", nextest],
  ["phpunit", phpunit],
  ["rspec", rspec],
  ["tap", tap],
];
