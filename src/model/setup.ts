/**
 * Each part of `sp init` plans its changes to files and returns one of these, which is called
 * after the changes of all parts have been saved.
 */
export type AfterSave = (output: {
  say: (message: string) => void;
  warn: (message: string) => void;
}) => void;

/** What `sp init` found out about a project's tests. */
export interface DetectedSuite {
  testCommand: string | null;
  testReports: string[];
  build: string | null;
  /** The commands of other tests in the project, which `testCommand` does not run. */
  leftOut: string[];
}
