import { findRoot } from "../fs/root.ts";
import { ADAPTERS, type Adapter } from "./adapters.ts";
import { answer } from "./answer.ts";
import { refuseEdit } from "./edit.ts";
import { type HookInput, readInput } from "./input.ts";
import { startText } from "./start.ts";

/** The reply to one hook call, if it has one. `bundle` is the folder that contains sp.cjs. */
export async function main(
  [host = "", event]: string[],
  stdin: Buffer,
  bundle: string,
): Promise<object | undefined> {
  const input = readInput(host, stdin);
  const adapter = ADAPTERS.get(input.host);
  if (!adapter) throw new Error(`"${host}" is not a host with hooks`);
  if (event === "start") return adapter.context(await startText(rootOf(input), bundle));
  if (event === "edit") return edit(adapter, input);
  if (event === "stop") return stop(adapter, input);
  throw new Error(`"${event}" is not start, edit or stop`);
}

function rootOf({ folders }: HookInput): string | undefined {
  return folders.map(findRoot).find(Boolean);
}

async function edit(adapter: Adapter, input: HookInput): Promise<object | undefined> {
  try {
    const reason = await refuseEdit(input.edits, input.folders[0]);
    return reason ? adapter.deny(reason) : adapter.allow;
  } catch (error) {
    if (process.env.SUPERPOWERS_DEBUG) console.error(error);
    return adapter.allow;
  }
}

async function stop(adapter: Adapter, input: HookInput): Promise<object | undefined> {
  const root = input.mayBlockStop ? rootOf(input) : undefined;
  const reason = root && (await answer(root, "stop"));
  return reason ? adapter.blockStop(reason) : undefined;
}
