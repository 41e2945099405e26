import { setMaxListeners } from "node:events";
import { Agent, request as plainRequest } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf, Refusal } from "../../errors.ts";

/** roborev cannot be asked, or its answer cannot be read. */
export class Unavailable extends Refusal {
  /** The system's code for a connection that failed. */
  readonly systemCode: string | undefined;

  constructor(message: string, code?: string) {
    super(message);
    this.systemCode = code;
  }
}

export interface Endpoint {
  /** With no slash at its end. */
  url: string;
  socket?: string;
  /** The headers that authenticate one request. */
  authorize?: (url: string) => Promise<Record<string, string>>;
  /** The signed remote reader: it takes few requests at once, and no filter by repository. */
  isSigned?: boolean;
}

export interface Reply {
  status: number;
  /** Undefined when it is not JSON. */
  json: unknown;
}

const MAX_REPLY_MB = 256;
const BUSY_WAITS_MS = [100, 300, 600];
// The remote reader turns every signature away for about six seconds after it restarts.
const RESTART_WAITS_MS = [500, 2500, 4000];
const agent = new Agent({ keepAlive: true });

export function addressOf({ url, socket }: Endpoint): string {
  return socket === undefined ? url : `unix://${socket}`;
}

/** One request: a POST if it has a body. Only a GET is tried again, as the daemon never deduplicates. */
export async function send(
  endpoint: Endpoint,
  path: string,
  signal: AbortSignal,
  body?: unknown,
): Promise<Reply> {
  setMaxListeners(0, signal);
  const once = () => sendOnce(endpoint, path, signal, body);
  for (let attempt = 0; ; attempt++) {
    // The other side may have closed a connection that was kept open.
    const reply = await once().catch((error) => {
      if (body === undefined && codeOf(error) === "ECONNRESET") return once();
      throw error;
    });
    const isBusy = body === undefined && [429, 502, 503, 504].includes(reply.status);
    const waits =
      endpoint.isSigned && (isBusy || reply.status === 401)
        ? RESTART_WAITS_MS
        : isBusy && BUSY_WAITS_MS;
    const wait = waits ? waits[attempt] : undefined;
    if (wait === undefined) return reply;
    await sleep(wait);
  }
}

async function sendOnce(
  endpoint: Endpoint,
  path: string,
  signal: AbortSignal,
  body: unknown,
): Promise<Reply> {
  const url = `${endpoint.url}${path}`;
  const isSecure = url.startsWith("https:");
  const request = isSecure ? (await import("node:https")).request : plainRequest;
  const options = {
    method: body === undefined ? "GET" : "POST",
    headers: { "Content-Type": "application/json", ...(await endpoint.authorize?.(url)) },
    socketPath: endpoint.socket,
    agent: isSecure ? undefined : agent,
    signal,
  };
  try {
    return await new Promise<Reply>((resolve, reject) => {
      const outgoing = request(url, options, (incoming) => {
        const chunks: Buffer[] = [];
        let size = 0;
        incoming.on("data", (chunk: Buffer) => {
          size += chunk.length;
          if (size > MAX_REPLY_MB * 2 ** 20)
            outgoing.destroy(new Error(`its reply is over ${MAX_REPLY_MB} MB`));
          else chunks.push(chunk);
        });
        incoming.on("error", reject);
        incoming.on("end", () =>
          resolve({ status: incoming.statusCode ?? 0, json: jsonOf(Buffer.concat(chunks)) }),
        );
      });
      outgoing.on("error", reject).end(body === undefined ? undefined : JSON.stringify(body));
    });
  } catch (error) {
    const why = signal.aborted ? "no reply in time" : (codeOf(error) ?? messageOf(error));
    throw new Unavailable(
      `roborev does not answer at ${addressOf(endpoint)} (${why}); see \`roborev status\`, or run \`roborev daemon start\``,
      codeOf(error),
    );
  }
}

export function jsonOf(text: Buffer | string): unknown {
  try {
    return JSON.parse(text.toString());
  } catch {
    return undefined;
  }
}
