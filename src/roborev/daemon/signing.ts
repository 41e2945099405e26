import { createHash, randomBytes } from "node:crypto";
import { createSigner, httpbis, type Request, type SignConfig } from "http-message-signatures";

const LIFETIME_MS = 30_000;

/** The request's headers, with an RFC 9421 HMAC signature among them. */
export async function signHmac(
  request: Request,
  key: { id: string; secret: Buffer },
  profile: Omit<SignConfig, "key">,
): Promise<Record<string, string>> {
  const signer = createSigner(key.secret, "hmac-sha256", key.id);
  return (await httpbis.signMessage({ ...profile, key: signer }, request)).headers as Record<
    string,
    string
  >;
}

/** Signs a GET as roborev's remote reader demands. A signature is good for one request. */
export function signRead(
  url: string,
  key: { id: string; secret: Buffer },
): Promise<Record<string, string>> {
  const created = new Date();
  const headers = {
    "Content-Type": "application/json",
    "Content-Digest": `sha-256=:${createHash("sha256").digest("base64")}:`,
  };
  return signHmac({ method: "GET", url, headers }, key, {
    name: "sig1",
    fields: ["@method", "@target-uri", "content-digest", "content-type"],
    params: ["created", "expires", "nonce", "keyid", "alg"],
    paramValues: {
      created,
      expires: new Date(created.getTime() + LIFETIME_MS),
      nonce: randomBytes(24).toString("base64url"),
    },
  });
}
