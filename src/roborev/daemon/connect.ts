import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { codeOf, messageOf } from "../../errors.ts";
import { peekText } from "../../fs/read.ts";
import { addressOf, type Endpoint, jsonOf, send, Unavailable } from "./http.ts";

// A daemon is reached only where its runtime file or the caller says that it is. No port is guessed, and none is started.

const LOCAL_PING_MS = 1200;
/** A URL is given in CI, where a slow runner must not block a merge, and a signed reader may be restarting. */
const GIVEN_PING_MS = 12_000;
const DENIED = ["EPERM", "EACCES", "ENETUNREACH"];
const SANDBOX = "allow it in the sandbox, or run this command outside the sandbox";
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const text = z.optional(z.string());
/** `addr` through 0.56, and `address` since. */
const Runtime = z.object({
  pid: z.int(),
  network: text,
  addr: text,
  address: text,
  metadata: z.nullish(z.object({ alternate_network: text, alternate_address: text })),
});
const Ping = z.object({ service: z.literal("roborev"), version: text, pid: z.optional(z.int()) });

/** A daemon named by the caller. Giving a URL means `live`, whatever the config says. */
export interface RoborevSource {
  url?: string;
  keyId?: string;
  key?: string;
}

export interface Connection extends Endpoint {
  version: string;
}

/** The daemon that the source names, or else this machine's. */
export async function connect(source: RoborevSource): Promise<Connection> {
  return source.url ? connectTo(source.url, source) : discover();
}

async function discover(): Promise<Connection> {
  const dataDir = process.env.ROBOREV_DATA_DIR || join(homedir(), ".roborev");
  try {
    return withBearer(await firstToAnswer(runtimesIn(dataDir)), await authKeyIn(dataDir));
  } catch (error) {
    if (error instanceof Unavailable || !codeOf(error)) throw error;
    throw new Unavailable(`roborev's folder cannot be read (${messageOf(error)}); ${SANDBOX}`);
  }
}

async function firstToAnswer(
  candidates: { endpoint: Endpoint; pid: number }[],
): Promise<Connection> {
  const over = new AbortController();
  const timer = setTimeout(() => over.abort(), LOCAL_PING_MS);
  try {
    return await Promise.any(
      candidates.map(({ endpoint, pid }) => verify(endpoint, over.signal, pid)),
    );
  } catch (error) {
    const failures: Unavailable[] = (error as AggregateError).errors;
    if (failures.some(({ systemCode: code }) => DENIED.includes(code ?? ""))) {
      const tried = candidates.map(({ endpoint }) => addressOf(endpoint)).join(" and ");
      throw new Unavailable(`the connection to roborev was denied (tried ${tried}); ${SANDBOX}`);
    }
    // A sandbox with a network of its own refuses the connection just as a daemon that has ended does.
    const unless =
      candidates.length > 0
        ? `. If it is running: ${SANDBOX}`
        : " (the first time, `roborev init`)";
    throw (
      failures.find(({ systemCode: code }) => code !== "ECONNREFUSED" && code !== "ENOENT") ??
      new Unavailable(`roborev is not running; run \`roborev daemon start\`${unless}`)
    );
  } finally {
    clearTimeout(timer);
    over.abort();
  }
}

function runtimesIn(dataDir: string): { endpoint: Endpoint; pid: number }[] {
  const files = [join(dataDir, "runtime"), dataDir].flatMap((folder) =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => /^daemon(\.\d+)?\.json$/.test(name))
      .map((name) => join(folder, name)),
  );
  return files.flatMap((file) => {
    const { data } = Runtime.safeParse(jsonOf(peekText(file) ?? ""));
    if (!data) return [];
    const { pid, network, addr, address, metadata } = data;
    const endpoints = [
      localEndpoint(metadata?.alternate_network, metadata?.alternate_address),
      localEndpoint(network, address ?? addr),
    ];
    return endpoints.flatMap((endpoint) => (endpoint ? { endpoint, pid } : []));
  });
}

function localEndpoint(
  network: string | undefined,
  address: string | undefined,
): Endpoint | undefined {
  if (!address) return undefined;
  if (network === "unix" || address.startsWith("unix://")) return socketEndpoint(address);
  const url = `http://${address}`;
  return URL.canParse(url) && LOOPBACK.test(new URL(url).hostname) ? { url } : undefined;
}

function socketEndpoint(address: string): Endpoint {
  return { url: "http://localhost", socket: address.replace(/^unix:\/\//, "") };
}

/** A runtime file outlives its daemon, and another program may have taken the port since. */
async function verify(endpoint: Endpoint, signal: AbortSignal, pid?: number): Promise<Connection> {
  const { status, json } = await send(endpoint, "/api/ping", signal);
  const { data } = Ping.safeParse(json);
  if (data && (pid === undefined || data.pid === pid))
    return { ...endpoint, version: data.version ?? "unknown" };
  const address = addressOf(endpoint);
  if (pid !== undefined) {
    throw new Unavailable(
      `roborev is not running: another process has ${address}; run \`roborev daemon start\``,
    );
  }
  throw new Unavailable(
    status === 401 || status === 403
      ? `${address} turned the request away (HTTP ${status}); check the key and its id, the URL, and this machine's clock`
      : `${address} does not answer as roborev does (HTTP ${status}); check the URL`,
  );
}

async function authKeyIn(dataDir: string): Promise<string | undefined> {
  const file = join(dataDir, "config.toml");
  const config = peekText(file);
  if (!config?.includes("auth_key")) return undefined;
  const { parse } = await import("smol-toml");
  try {
    return text.parse(parse(config).auth_key);
  } catch {
    // The parser's message quotes the lines around the fault, which may hold the key.
    throw new Unavailable(
      `${file} is not valid TOML, so its auth_key cannot be read; mend the file`,
    );
  }
}

function withBearer(connection: Connection, key: string | undefined): Connection {
  return key
    ? { ...connection, authorize: async () => ({ Authorization: `Bearer ${key}` }) }
    : connection;
}

async function connectTo(address: string, source: RoborevSource): Promise<Connection> {
  const [keyId, key] = [source.keyId?.trim(), source.key?.trim()];
  const endpoint = givenEndpoint(address.trim());
  const { protocol, hostname } = new URL(endpoint.url);
  if (key && protocol !== "https:" && !LOOPBACK.test(hostname)) {
    throw new Unavailable(
      `a key is not sent to ${endpoint.url} in the clear; give roborev's https URL`,
    );
  }
  const signal = AbortSignal.timeout(GIVEN_PING_MS);
  if (!keyId) return withBearer(await verify(endpoint, signal), key);
  if (!key)
    throw new Unavailable(
      "roborev's key id is given without its key (a fork's pull request gets no secrets)",
    );
  if (!/^[0-9a-f]{128}$/i.test(key) || !/^[\w.-]{1,128}$/.test(keyId)) {
    throw new Unavailable(
      "a roborev signing key is 128 hex digits, and its id letters, digits and `_.-`; check both",
    );
  }
  const { signRead } = await import("./signing.ts");
  const authorize = (url: string) => signRead(url, { id: keyId, secret: Buffer.from(key, "hex") });
  return verify({ ...endpoint, authorize, isSigned: true }, signal);
}

function givenEndpoint(address: string): Endpoint {
  if (address.startsWith("unix://")) return socketEndpoint(address);
  const url = /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  if (url && !url.username && !url.password && !url.search) {
    return { url: `${url.origin}${url.pathname.replace(/\/+$/, "")}` };
  }
  throw new Unavailable(
    "roborev's URL starts with https://, http:// or unix://, and has no password or query",
  );
}
