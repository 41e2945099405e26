import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { unescape as percentDecode } from "node:querystring";

/** A value from the environment or a `.env` file that must not be published. */
export interface SecretValue {
  name: string;
  value: string;
  /** Whether it is known to be a credential, and not merely an unknown setting. */
  isCredential: boolean;
}

const words = (list: string) => list.trim().split(/\s+/).join("|");

const CREDENTIAL_NAME = new RegExp(
  `SECRET|TOKEN(?!IZ)|PASSW|PASSPHRASE|PASSCODE|CREDENTIAL|APIKEY|MNEMONIC|_PWD?$|(^|[_-])(${words(`
    KEY PASS PAT AUTH AUTHORIZATION COOKIE DSN SALT JWT WEBHOOK PIN OTP CVV
  `)})S?([_-]|$)`,
  "i",
);
/** Such a variable says where a credential is kept, or how it is used. */
const ABOUT_A_CREDENTIAL = new RegExp(
  `^GIT_CONFIG_KEY_|_(${words(`
    FILE PATH DIR SOCK NAME USER USERNAME TYPE METHOD MODE ENABLED TTL LENGTH ROUNDS
  `)})$|MAX_\\w*TOKENS$`,
  "i",
);
/** Variables that shells, tools and CI systems set, and settings that are never secret. */
const HARMLESS_NAME = new RegExp(
  [
    `^(${words(`
      _ USER USERNAME LOGNAME HOME PWD OLDPWD SHELL HOSTNAME NAME LANG LANGUAGE TZ TERM COLORTERM
      EDITOR VISUAL PAGER BROWSER DISPLAY OS COLUMNS LINES DEBUG CI NO_PROXY
    `)})$`,
    `^(${words(`
      LC XDG TERM SUDO GIT GITHUB RUNNER npm NODE VITEST JEST PYTEST CONDA VSCODE CLAUDE CODEX
      TOKENIZERS
    `)})_`,
    `(^|_)(${words(`
      ENV ENVIRONMENT MODE LEVEL TYPE FORMAT VERSION PORT TIMEOUT LOCALE ENCODING COLORS? PATH DIR
      OPTIONS OPTS FLAGS
    `)})$`,
  ].join("|"),
  "i",
);
const SWITCH = /^(?:true|false|yes|no|on|off|none|null|undefined|enabled|disabled|default|auto)$/i;
const COMMON_SETTING = new RegExp(
  `^(?:${words(`
    tests? testing development production staging local localhost 127.0.0.1 0.0.0.0 debug info warn
    warning error always never main master utf-?8
  `)})$`,
  "i",
);
const PLACEHOLDER = new RegExp(
  `^(?:(?:${words(`
    test testing dummy fake example dev local my api admin root user guest secret token key password
    pass changeme postgres mysql redis
  `)})[-_ ]?){1,4}$`,
  "i",
);
const SETTING = /\b([\w-]{1,60})["']? ?[=:] ?(?:(["'])(.{1,500}?)\2|([^\s{[].{0,500}))/g;
const MIN_CREDENTIAL = 3;
const MIN_SETTING = 4;

/** Picks the values that have to be masked. The others are left to the allow-list. */
export function secretValues(variables: [string, string | undefined][]): SecretValue[] {
  return variables.flatMap(([name, untrimmed = ""]) => {
    const value = untrimmed.trim();
    const inside = credentialsInside(value).map((part) => ({
      name,
      value: part,
      isCredential: true,
    }));
    const isCredential = namesCredential(name);
    const isHarmless = isCredential
      ? value.length < MIN_CREDENTIAL
      : value.length < MIN_SETTING || HARMLESS_NAME.test(name) || COMMON_SETTING.test(value);
    if (isHarmless || SWITCH.test(value) || (isAbsolute(value) && existsSync(value))) return inside;
    return [...inside, { name, value, isCredential }];
  });
}

/** The credentials in a file of settings in any format, or in a file that is just one secret. */
export function credentialsInFile(fileName: string, text: string): [string, string][] {
  const name = fileName.replace(/\W/g, "_");
  if (namesCredential(name) && /^[^\n=:{]+$/.test(text.trim())) return [[name, text]];
  return [...text.matchAll(SETTING)]
    .map(([, key = "", , quoted, bare = ""]): [string, string] => [key, quoted ?? bare])
    .filter(([key]) => namesCredential(key.replace(/(?<=[a-z])(?=[A-Z])/g, "_")));
}

function namesCredential(name: string): boolean {
  return CREDENTIAL_NAME.test(name) && !ABOUT_A_CREDENTIAL.test(name);
}

/** Whether test set-ups commonly use this value in place of a real secret, as with "test-token". */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value) || SWITCH.test(value);
}

/** The password in a URL, a connection string or a JSON value. */
function credentialsInside(value: string): string[] {
  const inUrl = /:\/\/[^\s/:@]*:([^\s/]+)@/.exec(value)?.[1] ?? "";
  const assigned = value.matchAll(/(?:password|pwd|secret|token|key)"? ?[=:] ?"?([^\s;&",]+)/gi);
  const decoded = percentDecode(inUrl);
  return [...new Set([inUrl, decoded, ...[...assigned].map(([, part = ""]) => part)])].filter(
    (part) => part.length >= MIN_CREDENTIAL && !SWITCH.test(part),
  );
}
