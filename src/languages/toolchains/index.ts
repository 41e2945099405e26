import { go } from "../go/toolchain.ts";
import { java } from "../java/toolchain.ts";
import { node } from "../javascript/toolchain.ts";
import { python } from "../python/toolchain.ts";
import { rust } from "../rust/toolchain.ts";
import type { Toolchain } from "../toolchain.ts";
import { cmake } from "./cmake.ts";
import { dart } from "./dart.ts";
import { deno } from "./deno.ts";
import { dotnet } from "./dotnet.ts";
import { elixir } from "./elixir.ts";
import { php } from "./php.ts";
import { ruby } from "./ruby.ts";
import { swift } from "./swift.ts";

/** Where a folder has several projects and none has test files, the first provides the suite. */
export const TOOLCHAINS: Toolchain[] = [
  ...[node, deno, go, rust, java, python],
  ...[ruby, php, dotnet, elixir, dart, swift, cmake],
];

/** The simple commands of a shell line, without the variables and wrappers in front of them. */
export function commandsIn(line: string): string[] {
  const prefix = /^(?:[(\s]|\w+=(?:"[^"]*"|'[^']*'|\S*) |(?:env|time|xvfb-run(?: -\S+)*) )+/;
  return line
    .split(/&&|\|\||[;|\n]/)
    .map((part) => part.replace(prefix, "").replace(/[)\s]+$/, ""));
}

/** The names of the programs that a shell line starts. */
export function programsIn(line: string): string[] {
  return commandsIn(line).map((command) => command.replace(/\s.*/, "").replace(/.*\//, ""));
}

export function toolchainsIn(line: string): Toolchain[] {
  const programs = programsIn(line);
  return TOOLCHAINS.filter((toolchain) => programs.some((name) => toolchain.programs.test(name)));
}
