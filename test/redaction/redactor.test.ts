import { mkdtempSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, it } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";
import { Redactor } from "../../src/redaction/redactor.ts";
import { readText } from "../runner/recordings.ts";

const prose = (text, root, variables) => new Redactor(root, variables).prose(text);
const hasSecret = (text, variables) => new Redactor("/project", variables).hasSecret(text);

const SECRET = "n0t/A+real-Secret-4711";
const env = {
  DEPLOY_TOKEN: SECRET,
  DATABASE_URL: "postgres://app:hunter22@db/app",
  HOME: "/data/kim",
};
const BODY = "aB3/".repeat(16);

describe("secrets", () => {
  it.each([
    [`got ${SECRET}!`, "got [redacted]!"],
    [`?t=${encodeURIComponent(SECRET)}`, "?t=[redacted]"],
    [`${SECRET.slice(0, 9)}\x1b[31m${SECRET.slice(9)}`, "[redacted]"],
    [`'${SECRET.slice(0, 9)}...${SECRET.slice(-9)}'`, "'[redacted]...[redacted]'"],
    ["login with hunter22 failed", "login with [redacted] failed"],
    ["https://kim:p@ss@example.com/x", "https://[redacted]@example.com/x"],
    [`ghp_${"a1".repeat(18)} AKIA${"A".repeat(16)}`, "[redacted] [redacted]"],
    ["Authorization: Bearer abc123def456ghi", "Authorization: Bearer [redacted]"],
    ['{"password": "abc123def456ghi"}', '{"password": "[redacted]"}'],
    [
      `a\n${["-----BEGIN", "PRIVATE KEY-----"].join(" ")}\n${BODY}\n-----END PRIVATE KEY-----\nb`,
      "a\n[redacted]\nb",
    ],
    [`${BODY}\nend`, "[redacted]\nend"],
  ])("%j becomes %j", (text, expected) => {
    expect(prose(text, "/project", env)).toBe(expected);
    expect(hasSecret(text, env)).toBe(true);
    expect(hasSecret(expected, env)).toBe(false);
  });

  it.each([
    "npm test -- --token=$DEPLOY_TOKEN",
    "curl https://kim:$PASSWORD@example.com http://localhost:3000/@me",
    "rejects a missing Bearer authentication header",
    "task-list-is-kept-in-order",
  ])("%j contains none", (text) => {
    expect(prose(text, "/project", env)).toBe(text);
    expect(hasSecret(text, env)).toBe(false);
  });

  it("keeps the id of a commit, but not other hex of that length", () => {
    const repo = Scenario.create({});
    const text = `commit ${repo.git("rev-parse", "HEAD")}`;
    const redactor = new Redactor(repo.dir, {});
    expect([redactor.prose(text), redactor.hasSecret(text)]).toEqual([text, false]);
    expect(redactor.prose(`commit ${"0a3f9".repeat(8)}`)).toBe("commit [redacted]");
  });

  it("leaves the values of ordinary variables", () => {
    const ordinary = {
      GIT_AUTHOR_NAME: "Kim Lee",
      TOKENIZERS_PARALLELISM: "threads",
      GIT_CONFIG_KEY_0: "core.editor",
    };
    expect(prose("Kim Lee threads core.editor", "/project", ordinary)).toBe(
      "Kim Lee threads core.editor",
    );
  });

  it("redacts before a long line is shortened", async () => {
    for (const padding of ["x".repeat(190), `x${" ".repeat(4085)}`, " ".repeat(4086)]) {
      const { why } = await readText(`${padding}${SECRET}\n`, 1, { env });
      expect(why.join()).not.toContain(SECRET.slice(0, 6));
    }
  });
});

describe("paths", () => {
  it.each([
    ["at f (/work/my app/src/a.js:1:2)", "at f (src/a.js:1:2)"],
    ["file:///work/my%20app/src/a.js:1", "src/a.js:1"],
    ["rootdir: /work/my app", "rootdir: ."],
    ["'/work/other/b.js' /data/kim/.cache/c", "'b.js' c"],
    ["/usr/lib/python3/x.py /tmp/abc/y.txt /Users/kim", "x.py y.txt ~"],
    ['File "/anywhere/at/all.py", line 3', 'File "all.py", line 3'],
    ["C:\\Users\\kim\\lib\\a.js:3", "a.js:3"],
    [
      "GET /home/feed, /api/users, https://example.com/usr/a and 1/2",
      "GET /home/feed, /api/users, https://example.com/usr/a and 1/2",
    ],
  ])("%j becomes %j", (text, expected) => {
    expect(prose(text, "/work/my app", env)).toBe(expected);
  });

  it("makes Windows paths under the root relative, with forward slashes", () => {
    expect(prose("C:\\shop\\test\\a.js and C:/shop/b.js", "C:\\shop", {})).toBe(
      "test/a.js and b.js",
    );
  });

  it.skipIf(process.platform === "win32")("knows the root by its real path too", () => {
    const real = mkdtempSync(join(process.env.SP_TEST_TMP, "real-"));
    symlinkSync(real, `${real}-link`);
    expect(prose(`${real}/src/a.js`, `${real}-link`, {})).toBe("src/a.js");
  });
});

it("removes colour codes and control characters", () => {
  expect(prose("\x1b[31ma\x1b[0m\0\x07\x1b]8;;x\x07b\r\n\u202ec", "/project", {})).toBe("ab\nc");
});

it("gives a test the same name on the author's machine and in CI", async () => {
  const namesAt = async (cwd, variables) => {
    const tests = [
      `loads ${cwd}/data/a.json`,
      "GET /app/users",
      "goes to /app/login",
      "connects to postgres",
      "sends test-token",
    ];
    const text = `1..5\n${tests.map((name, n) => `ok ${n + 1} - ${name}\n`).join("")}`;
    return (await readText(text, 0, { cwd, env: variables })).passed;
  };
  const expected = [
    "loads data/a.json",
    "GET /app/users",
    "goes to /app/login",
    "connects to postgres",
    "sends test-token",
  ];
  expect(await namesAt("/Users/kim/shop", {})).toEqual(expected);
  expect(await namesAt("/app", { POSTGRES_PASSWORD: "postgres", API_TOKEN: "test-token" })).toEqual(
    expected,
  );
});

it("redacts a secret in a test's name", async () => {
  expect((await readText(`1..1\nok 1 - logs in with ${SECRET}\n`, 0, { env })).passed).toEqual([
    "logs in with [redacted $DEPLOY_TOKEN]",
  ]);
});

it("hides a secret with quotes and a backslash, however the runner escapes it", () => {
  for (const secret of ['Xk9"pQ2\\vLm7Zr4', "Xk9'\"`pQ2\\vLm7Zr4"]) {
    expect(prose(inspect({ secret }), "/project", { DB_PASSWORD: secret })).not.toMatch(/Xk9|Zr4/);
  }
});
