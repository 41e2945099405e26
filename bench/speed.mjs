// Times every command, hook and gate mode as a whole process. Usage: npm run bench -- [commands [pattern] | gate]
import { timeCommands } from "./speed/commands.mjs";

const [part, pattern = ""] = process.argv.slice(2);
if (part !== "gate") timeCommands(new RegExp(pattern));
