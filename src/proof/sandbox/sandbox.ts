import type { Repo } from "../../git/repo.ts";
import type { Confinement } from "../confinement/confinement.ts";
import type { Swap } from "./file-swap.ts";

/** A version of the code to run commands on: the commit under test, but for these differences. */
export interface Variant {
  swap: Swap;
  /** Nobody wrote this code, so it has to run confined. */
  isMutant?: boolean;
  /** Source files whose built or installed copies are to be kept from the tests. */
  withoutCopiesOf?: string[];
}

export const UNCHANGED: Variant = { swap: new Map() };

/** A tree in which proof swaps files and runs commands: a copy, or the user's own checkout. */
export interface Sandbox {
  repo: Repo;
  /** The project's root in this tree. */
  root: string;
  env: NodeJS.ProcessEnv;
  confinement: Confinement;
  /** Git-ignored files that tests could run in place of these sources, from the top of the tree. */
  copiesOf(sources: string[]): string[];
  /** Undoes the last variant, with all that its commands left behind, and applies this one. */
  apply(variant: Variant): void;
  /** Is told when `gate.build` ran, so that it can tell the build's output from other files. */
  noteBuild?(startedAt: number, endedAt: number): void;
  /** Is told which files are the reports of a test run, and so not the user's. */
  noteReports?(files: string[]): void;
  /** A path that this output names, and that the user has but this tree lacks. */
  findMissingPath?(output: string[]): string | undefined;
  /** Lets commands use dependencies with no overlay in between. False if there was none. */
  stopBorrowing(): boolean;
  /** Is called once, when no command is running, however the proof ended. */
  close?(wasInterrupted: boolean): void;
}
