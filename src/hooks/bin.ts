import { readFileSync, writeFileSync } from "node:fs";
import { main } from "./main.ts";

// Hosts treat any other exit code as a refusal, so every failure exits quietly with 0. It uses file
// descriptors because setting up process.stdin and process.stdout takes longer than all the rest.
async function run(): Promise<void> {
  const reply = await main(process.argv.slice(2), readFileSync(0), import.meta.dirname);
  if (reply) writeFileSync(1, `${JSON.stringify(reply)}\n`);
}

run().catch((error) => {
  if (process.env.SUPERPOWERS_DEBUG) console.error(error);
});
