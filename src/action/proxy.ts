import { buffer } from "node:stream/consumers";
import { getProxyUrl, HttpClient } from "@actions/http-client";
import { TIMEOUT_MS } from "../github/api.ts";

/** Node's own `fetch` ignores `https_proxy` and `no_proxy`, which a self-hosted runner may set. */
export const fetchThroughProxy: typeof fetch = async (target, init = {}) => {
  const url = String(target);
  if (!getProxyUrl(url)) return fetch(target, init);
  const headers = Object.fromEntries(new Headers(init.headers));
  const body = typeof init.body === "string" ? init.body : null;
  const client = new HttpClient(undefined, [], { socketTimeout: TIMEOUT_MS });
  const { message } = await client.request(init.method ?? "GET", url, body, headers);
  const bytes = await buffer(message);
  return new Response(bytes.length > 0 ? bytes : null, {
    status: message.statusCode,
    headers: Object.entries(message.headers).map(([name, value]) => [name, String(value)]),
  });
};
