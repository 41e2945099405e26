import { createHash, randomBytes } from "node:crypto";
import { createSigner, httpbis, type Request, type SignConfig } from "http-message-signatures";

const LIFETIME_MS = 30_000;

type SigningKey = { id: string; secret: Buffer };
type HeaderMap = Record<string, string>;

/** Returns the request's headers with an RFC 9421 HMAC signature added. */
export async function signHmac(
  request: Request,
  key: SigningKey,
  profile: Omit<SignConfig, "key">,
): Promise<HeaderMap> {
  const signer = createSigner(key.secret, "hmac-sha256", key.id);
  return (await httpbis.signMessage({ ...profile, key: signer }, request)).headers as HeaderMap;
}

/** Signs a GET as roborev's remote reader requires. A signature is valid for one request. */
export function signRead(url: string, key: SigningKey): Promise<HeaderMap> {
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
