const REDACTED = "[redacted]";
const MIN_SECRET = 6;

const SECRET_NAME =
  /SECRET|TOKEN(?!IZ)|PASSW|PASSPHRASE|CREDENTIAL|APIKEY|(^|[_-])(KEY|PASS|PAT|AUTH|AUTHORIZATION|COOKIE|DSN|SALT|JWT|WEBHOOK)S?([_-]|$)|_PWD$/i;
/** Variables that say where a secret is kept, or how it is used. */
const ABOUT_A_SECRET =
  /_(FILE|PATH|DIR|SOCK|NAME|USER|USERNAME|TYPE|METHOD|MODE|ENABLED)$|^GIT_CONFIG_KEY_/i;
const SWITCH = /^(true|false|enabled|disabled|default)$/i;
/** Values that test set-ups use for want of a real secret, such as "postgres" or "test-token". */
const PLACEHOLDER =
  /^(?:[a-z]{1,9}|\d{1,9}|(?:(?:test|testing|dummy|fake|example|dev|local|my|api|admin|secret|token|key|password|pass)[-_ ]?){1,4})$/;

const TOKENS = new RegExp(
  [
    "gh[pousr]_[A-Za-z0-9]{20,}",
    "github_pat_\\w{20,}",
    "gl(?:pat|rt|dt)-[\\w-]{20,}",
    "npm_[A-Za-z0-9]{30,}",
    "pypi-Ag[\\w-]{30,}",
    "hf_[A-Za-z0-9]{30,}",
    "(?:AKIA|ASIA)[A-Z0-9]{16}",
    "AIza[\\w-]{30,}",
    "ya29\\.[\\w-]{20,}",
    "xox[abeprs]-[\\w-]{10,}",
    "(?<![\\w-])sk-(?=[\\w-]{0,40}[A-Z0-9])[\\w-]{20,}",
    "(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}",
    "SG\\.[\\w-]{20,40}\\.[\\w-]{20,}",
    "(?<![\\w-])eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]*",
    "hooks\\.slack\\.com/services/[\\w/]{20,}",
    "-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z ]{1,40}-----|$)",
  ].join("|"),
  "g",
);
/** Secrets known by what stands before them, which is kept. */
const INTRODUCED = [
  /(:\/\/)[^\s/:@]{0,200}:(?![$%{<*]|\[redacted)[^\s/]{1,500}(?=@)/g,
  /(\b(?:Bearer|Authorization["']?: ?["']?(?:Basic|token)) )(?=[\w.~+/-]{0,40}(?:\d|[a-z][A-Z]))[\w.~+/=-]{12,}/g,
  /((?:password|passwd|secret|token|api[_-]?key|access[_-]?key)["']? ?[=:] ?["']?)(?=[\w+/-]{0,40}\d)[\w+/=-]{12,}/gi,
];
/** A line of a key's body, whose BEGIN line may be out of sight. */
const KEY_LINE =
  /(?<![\w+/])(?=[\w+/]{0,63}[A-Z])(?=[\w+/]{0,63}[a-z])(?=[\w+/]{0,63}\d)[A-Za-z0-9+/]{64,76}$/gm;
const ELLIPSIS = /(\.\.\.|…|\[\d+ chars\])/;

/** The secret values in an environment, and the forms in which they get printed. Longest first. */
export function secretsOf(env: NodeJS.ProcessEnv): string[] {
  const values = Object.entries(env).flatMap(([name, value = ""]) => {
    const inUrl = /:\/\/[^\s/:@]*:([^\s/]+)@/.exec(value)?.[1] ?? "";
    const named = SECRET_NAME.test(name) && !ABOUT_A_SECRET.test(name) && !SWITCH.test(value);
    return named ? [inUrl, value.trim(), ...value.split("\n").map((line) => line.trim())] : [inUrl];
  });
  const forms = values
    .filter((value) => value.length >= MIN_SECRET)
    .flatMap((value) => [
      value,
      JSON.stringify(value).slice(1, -1),
      // As util.inspect and Python's repr write it, between single quotes or between others.
      value.replace(/[\\']/g, "\\$&"),
      value.replaceAll("\\", "\\\\"),
      encodeURIComponent(value),
      Buffer.from(value).toString("base64").replaceAll("=", ""),
    ]);
  return [...new Set(forms)].sort((a, b) => b.length - a.length);
}

export function isPlaceholder(secret: string): boolean {
  return PLACEHOLDER.test(secret);
}

export function redact(text: string, secrets: string[]): string {
  let clean = text.replace(TOKENS, REDACTED);
  for (const secret of secrets) clean = redactAbridged(clean.replaceAll(secret, REDACTED), secret);
  for (const pattern of INTRODUCED) clean = clean.replace(pattern, `$1${REDACTED}`);
  return clean.replace(KEY_LINE, REDACTED);
}

/** Runners abridge long values, as in 'first-part...last-part', so what is left beside the dots goes too. */
function redactAbridged(text: string, secret: string): string {
  if (!text.includes(secret.slice(0, MIN_SECRET)) && !text.includes(secret.slice(-MIN_SECRET)))
    return text;
  const parts = text.split(ELLIPSIS);
  const redactEnds = (part: string, index: number) => {
    let rest = part;
    for (let size = Math.min(secret.length, part.length); size >= MIN_SECRET; size--) {
      if (index < parts.length - 1 && rest.endsWith(secret.slice(0, size)))
        rest = rest.slice(0, -size) + REDACTED;
      if (index > 0 && rest.startsWith(secret.slice(-size))) rest = REDACTED + rest.slice(size);
    }
    return rest;
  };
  return parts.map(redactEnds).join("");
}
