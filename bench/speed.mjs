// Times every command, hook, cache and gate mode as a whole process.
// Usage: npm run bench -- [commands | caches | gate] [row pattern | goals]
import { timeCaches, timeCommands } from "./speed/commands.mjs";
import { timeGate } from "./speed/gate.mjs";

const [part, pattern = ""] = process.argv.slice(2);
if (!part || part === "commands") timeCommands(pattern);
if (!part || part === "caches") timeCaches();
if (!part || part === "gate") timeGate(new RegExp(pattern));
