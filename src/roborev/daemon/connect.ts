// sp connects only to an address from the daemon's runtime file or from the caller. It never
// guesses a port and never starts a daemon.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod/mini";
import { codeOf, messageOf } from "../../errors.ts";
import { peekText } from "../../fs/read.ts";
import { dataFolder } from "../settings.ts";
import { addressOf, type Endpoint, send, tryParseJson, Unavailable, Unreachable } from "./http.ts";
import { Ping, RuntimeFile } from "./schemas.ts";

const LOCAL_TIMEOUT_MS = 1200;
/** A URL is used in CI, where a slow runner or a restarting reader must not block a merge. */
const URL_TIMEOUT_MS = 12_000;
const SANDBOX_FIX = "allow it in the sandbox, or run this command outside the sandbox";
const START_FIX = "run `roborev daemon start`";
const WITHOUT_ROBOREV =
  ' (or first `roborev init`). If you have no roborev, run `sp checkpoint --skip "<why>"`, and ' +
  "the pull request's check will say what a maintainer can do";
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** A daemon named by the caller. A URL makes the gate live, whatever the config says. */
export interface RoborevSource {
  url?: string;
  keyId?: string;
  key?: string;
  /** The data folder of a daemon on this machine, if it is not the user's own. */
  dataDir?: string;
}

export interface Connection extends Endpoint {
  version: string;
}

type LocalDaemon = { endpoint: Endpoint; pid: number };

/** Connects to the daemon that the source names, or else to the one on this machine. */
export async function connect(source: RoborevSource): Promise<Connection> {
  if (source.url) return connectToUrl(source.url, source);
  const dataDir = source.dataDir ?? dataFolder();
  try {
    return await firstToAnswer(listLocalDaemons(dataDir), readAuthKey(dataDir));
  } catch (error) {
    if (error instanceof Unavailable || !codeOf(error)) throw error;
    const problem = `roborev's folder cannot be read (${messageOf(error)})`;
    throw new Unavailable("roborev-denied", problem, SANDBOX_FIX);
  }
}

async function firstToAnswer(daemons: LocalDaemon[], key: string | undefined): Promise<Connection> {
  const pings = new AbortController();
  const timer = setTimeout(() => pings.abort(), LOCAL_TIMEOUT_MS);
  try {
    return await Promise.any(
      daemons.map(({ endpoint, pid }) => ping(endpoint, pings.signal, key, pid)),
    );
  } catch (error) {
    const failures: unknown[] = (error as AggregateError).errors;
    const failedWith = (failure: unknown, ...codes: string[]) =>
      failure instanceof Unreachable && codes.includes(failure.systemCode);
    if (failures.some((failure) => failedWith(failure, "EPERM", "EACCES", "ENETUNREACH"))) {
      const tried = daemons.map(({ endpoint }) => addressOf(endpoint)).join(" and ");
      const problem = `the connection to roborev was denied (tried ${tried})`;
      throw new Unavailable("roborev-denied", problem, SANDBOX_FIX);
    }
    // A sandbox with its own network refuses the connection, just as if the daemon had stopped.
    const hint = daemons[0] ? `. If it is running, ${SANDBOX_FIX}` : WITHOUT_ROBOREV;
    throw (
      failures.find((failure) => !failedWith(failure, "ECONNREFUSED", "ENOENT")) ??
      new Unavailable("roborev-not-running", "roborev is not running", START_FIX + hint)
    );
  } finally {
    clearTimeout(timer);
    pings.abort();
  }
}

function listLocalDaemons(dataDir: string): LocalDaemon[] {
  const files = [join(dataDir, "runtime"), dataDir].flatMap((folder) =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => /^daemon(\.\d+)?\.json$/.test(name))
      .map((name) => join(folder, name)),
  );
  return files.flatMap((file) => {
    const { data } = RuntimeFile.safeParse(tryParseJson(peekText(file) ?? ""));
    if (!data) return [];
    const { pid, network, addr, address, metadata } = data;
    return [
      localEndpoint(metadata?.alternate_network, metadata?.alternate_address),
      localEndpoint(network, address ?? addr),
    ].flatMap((endpoint) => (endpoint ? { endpoint, pid } : []));
  });
}

function localEndpoint(network?: string, address?: string): Endpoint | undefined {
  if (!address) return undefined;
  if (network === "unix" || address.startsWith("unix://")) return socketEndpoint(address);
  const url = `http://${address}`;
  return URL.canParse(url) && LOOPBACK.test(new URL(url).hostname) ? { url } : undefined;
}

function socketEndpoint(address: string): Endpoint {
  return { url: "http://localhost", socket: address.replace(/^unix:\/\//, "") };
}

/** Checks the pid, because a runtime file outlives its daemon and the port may be reused. */
async function ping(
  endpoint: Endpoint,
  signal: AbortSignal,
  key?: string,
  pid?: number,
): Promise<Connection> {
  const authorized = withBearer(endpoint, key);
  let { status, json } = await send(endpoint, "/api/ping", signal);
  // From 0.71 a ping needs the key too. It must not go to whoever took over a dead daemon's port.
  const isListed = pid === undefined || endpoint.socket !== undefined || isRunning(pid);
  if (status === 401 && key && isListed)
    ({ status, json } = await send(authorized, "/api/ping", signal));
  const { data } = Ping.safeParse(json);
  if (data && (pid === undefined || data.pid === pid))
    return { ...authorized, version: data.version ?? "unknown" };
  const address = addressOf(endpoint);
  if (pid !== undefined && status === 401 && isListed) {
    const fix = "check `auth_key` in roborev's config.toml";
    throw new Unavailable("roborev-refused", `${address} refused sp (HTTP 401)`, fix);
  }
  if (pid !== undefined) {
    const problem = `roborev is not running: another process has ${address}`;
    throw new Unavailable("roborev-not-running", problem, START_FIX);
  }
  if (status === 401 || status === 403) {
    const fix = "check the key and its id, the URL, and this machine's clock";
    throw new Unavailable("roborev-refused", `${address} refused sp (HTTP ${status})`, fix);
  }
  throw badSource(`${address} is not a roborev daemon (HTTP ${status})`, "check the URL");
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function readAuthKey(dataDir: string): string | undefined {
  const file = join(dataDir, "config.toml");
  const config = peekText(file);
  if (!config?.includes("auth_key")) return undefined;
  try {
    return z.optional(z.string()).parse(parse(config).auth_key);
  } catch {
    // The parser's own message quotes the lines around the error, which may contain the key.
    throw badSource(`${file} is not valid TOML, so its auth_key cannot be read`, "fix the file");
  }
}

function withBearer(endpoint: Endpoint, key: string | undefined): Endpoint {
  if (!key) return endpoint;
  return { ...endpoint, authorize: async () => ({ Authorization: `Bearer ${key}` }) };
}

async function connectToUrl(address: string, source: RoborevSource): Promise<Connection> {
  const [keyId, key] = [source.keyId?.trim(), source.key?.trim()];
  const endpoint = parseUrl(address.trim());
  const { protocol, hostname } = new URL(endpoint.url);
  if (key && protocol !== "https:" && !LOOPBACK.test(hostname))
    throw badSource(`sp will not send a key to ${endpoint.url} unencrypted`, "use an https URL");
  const signal = AbortSignal.timeout(URL_TIMEOUT_MS);
  if (!keyId) return ping(endpoint, signal, key);
  if (!key) {
    const fix = "pass the key too (a pull request from a fork gets no secrets)";
    throw badSource("roborev's key id was given without its key", fix);
  }
  if (!/^[0-9a-f]{128}$/i.test(key) || !/^[\w.-]{1,128}$/.test(keyId)) {
    const fix = "use a key of 128 hex digits, and an id of letters, digits and `_.-`";
    throw badSource("roborev's signing key or its id is malformed", fix);
  }
  const { signRead } = await import("./signing.ts");
  const authorize = (url: string) => signRead(url, { id: keyId, secret: Buffer.from(key, "hex") });
  return ping({ ...endpoint, authorize, isSigned: true }, signal);
}

function parseUrl(address: string): Endpoint {
  if (address.startsWith("unix://")) return socketEndpoint(address);
  const url = /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  if (url && !url.username && !url.password && !url.search)
    return { url: `${url.origin}${url.pathname.replace(/\/+$/, "")}` };
  const fix = "use one that starts with https://, http:// or unix:// and has no password or query";
  throw badSource("roborev's URL is not valid", fix);
}

function badSource(problem: string, fix: string): Unavailable {
  return new Unavailable("roborev-misconfigured", problem, fix);
}
