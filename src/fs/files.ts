// Import from read.ts, write.ts or local.ts instead. This file is about to be removed.
export { localFolder, PROCESS_TAG, sweep } from "./local.ts";
export { readBytes, readText } from "./read.ts";
export { replaceFile } from "./write.ts";
