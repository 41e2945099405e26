/**
 * Each part of `sp init` plans its changes to files and returns one of these, which is called
 * after the changes of all parts have been saved.
 */
export type AfterSave = (output: {
  say: (message: string) => void;
  warn: (message: string) => void;
}) => void;
