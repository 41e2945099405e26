// Times every command, hook and gate mode as a whole process. Usage: npm run bench -- [commands | gate] [row pattern]
import { timeCommands } from "./speed/commands.mjs";
import { timeGate } from "./speed/gate.mjs";

const [part, pattern = ""] = process.argv.slice(2);
if (part !== "gate") timeCommands(new RegExp(pattern));
if (part !== "commands") timeGate(new RegExp(pattern));
