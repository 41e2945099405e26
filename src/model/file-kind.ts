/** What a file is to the project. Only source has to be proven, and ignored files need no task. */
export type FileKind = "source" | "test" | "support" | "ignored";
