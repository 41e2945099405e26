import { setMaxListeners } from "node:events";
import { Agent, request as httpRequest, type IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf, Refusal } from "../../errors.ts";

/** The daemon cannot be reached, refuses a request, or sends a reply that sp cannot read. */
export class Unavailable extends Refusal {}

/** A request that got no reply. */
export class Unreachable extends Unavailable {
  /** The system's error code, such as ECONNREFUSED. */
  readonly systemCode: string;

  constructor(endpoint: Endpoint, reason: string, systemCode = "") {
    super(
      "roborev-unreachable",
      `roborev does not answer at ${addressOf(endpoint)} (${reason})`,
      "see `roborev status`, or run `roborev daemon start`",
    );
    this.systemCode = systemCode;
  }
}

export interface Endpoint {
  /** Has no trailing slash. */
  url: string;
  socket?: string;
  /** Returns the headers that authenticate one request. */
  authorize?: (url: string) => Promise<Record<string, string>>;
  /** roborev's signed remote reader allows fewer parallel requests and no filter by repository. */
  isSigned?: boolean;
}

interface HttpReply {
  status: number;
  /** Undefined when the body is not JSON. */
  json: unknown;
}

const MAX_REPLY_MB = 256;
const BUSY_STATUSES = [429, 502, 503, 504];
const BUSY_DELAYS_MS = [100, 300, 600];
// The remote reader rejects every signature for about six seconds after it restarts.
const RESTART_DELAYS_MS = [500, 2500, 4000];
const agent = new Agent({ keepAlive: true });

export function addressOf({ url, socket }: Endpoint): string {
  return socket === undefined ? url : `unix://${socket}`;
}

/** Sends a POST if there is a body. Only a GET is retried: the daemon would repeat a POST. */
export async function send(
  endpoint: Endpoint,
  path: string,
  signal: AbortSignal,
  body?: unknown,
): Promise<HttpReply> {
  setMaxListeners(0, signal);
  const once = () => sendOnce(endpoint, path, signal, body);
  if (body !== undefined) return once();
  for (let attempt = 0; ; attempt++) {
    const reply = await once().catch((error) => {
      // The daemon may have closed a keep-alive connection.
      if (error instanceof Unreachable && error.systemCode === "ECONNRESET") return once();
      throw error;
    });
    const { isSigned } = endpoint;
    const mayRecover = BUSY_STATUSES.includes(reply.status) || (isSigned && reply.status === 401);
    const delay = (isSigned ? RESTART_DELAYS_MS : BUSY_DELAYS_MS)[attempt];
    if (!mayRecover || delay === undefined) return reply;
    await sleep(delay);
  }
}

async function sendOnce(
  endpoint: Endpoint,
  path: string,
  signal: AbortSignal,
  body: unknown,
): Promise<HttpReply> {
  const url = `${endpoint.url}${path}`;
  const isSecure = url.startsWith("https:");
  const request = isSecure ? (await import("node:https")).request : httpRequest;
  const options = {
    method: body === undefined ? "GET" : "POST",
    headers: { "Content-Type": "application/json", ...(await endpoint.authorize?.(url)) },
    socketPath: endpoint.socket,
    agent: isSecure ? undefined : agent,
    signal,
  };
  try {
    const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, options, resolve).on("error", reject).end(JSON.stringify(body));
    });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of incoming) {
      size += chunk.length;
      if (size > MAX_REPLY_MB * 2 ** 20) throw new Error(`its reply is over ${MAX_REPLY_MB} MB`);
      chunks.push(chunk);
    }
    return { status: incoming.statusCode ?? 0, json: tryParseJson(String(Buffer.concat(chunks))) };
  } catch (error) {
    const reason = signal.aborted ? "no reply in time" : (codeOf(error) ?? messageOf(error));
    throw new Unreachable(endpoint, reason, codeOf(error));
  }
}

export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
