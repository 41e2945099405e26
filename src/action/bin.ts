import { main } from "./main.ts";

// A step that ends before it has a verdict must not pass.
process.exitCode = 1;
main().then((code) => {
  process.exitCode = code;
});
