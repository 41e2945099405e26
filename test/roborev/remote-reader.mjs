// The request checks of roborev's signed remote reader. They do not use the signing library, so
// that they test sp's signer independently.
import { createHash, createHmac } from "node:crypto";

const COVERED = '("@method" "@target-uri" "content-digest" "content-type")';
const INPUT = new RegExp(
  String.raw`^sig1=(\(.*\));created=(\d+);expires=(\d+);` +
    String.raw`nonce="([\w-]{32})";keyid="([\w.-]+)";alg="hmac-sha256"$`,
);
const QUERIES = {
  "/api/ping": "",
  "/api/jobs":
    "id status git_ref branch closed job_type omit_prompt include_findings " +
    "limit offset before cursor",
  "/api/review": "job_id",
  "/api/comments": "job_id",
};

/** Returns a checker that gives the HTTP status for a rejected request, or else undefined. */
export function remoteReader({ id, secret }) {
  const nonces = new Set();
  return ({ method, headers, headersDistinct }, publicUrl, url) => {
    const names = ["content-type", "content-digest", "signature-input", "signature"];
    const [, covered, created, expires, nonce, keyId] =
      INPUT.exec(headers["signature-input"]) ?? [];
    const base = [
      `"@method": ${method}`,
      `"@target-uri": ${publicUrl}`,
      `"content-digest": sha-256=:${createHash("sha256").digest("base64")}:`,
      '"content-type": application/json',
      `"@signature-params": ${headers["signature-input"]?.slice("sig1=".length)}`,
    ];
    const hmac = createHmac("sha256", Buffer.from(secret, "hex")).update(base.join("\n"));
    const isValid =
      names.every((name) => headersDistinct[name]?.length === 1) &&
      base[2].endsWith(headers["content-digest"]) &&
      base[3].endsWith(headers["content-type"]) &&
      headers.authorization === undefined &&
      covered === COVERED &&
      keyId === id &&
      expires - created === 30 &&
      Math.abs(Date.now() / 1000 - created) < 30 &&
      !nonces.has(nonce) &&
      headers.signature === `sig1=:${hmac.digest("base64")}:`;
    nonces.add(nonce);
    if (!isValid) return 401;
    const [allowed, given] = [QUERIES[url.pathname]?.split(" "), [...url.searchParams.keys()]];
    const isAllowed =
      allowed &&
      given.every((name, index) => allowed.includes(name) && given.indexOf(name) === index);
    return method === "GET" && isAllowed ? undefined : 403;
  };
}
