import { symlinkSync } from "node:fs";
import { inspect } from "node:util";
import { describe, expect, it } from "vitest";
import { Redactor } from "../../src/redaction/redactor.ts";
import { readRecording, recordings } from "../runner/recordings.ts";
import { ALPHABETS, DIGITS, LOWER, leakedParts, project, randomStrings, UPPER } from "./secrets.ts";

const stranger = new Redactor("/project", {});

describe("a failure stays readable", () => {
  it.each([
    "AssertionError: expected 2500 to equal 500",
    "TypeError: x is not a function",
    "TypeError: Cannot read properties of undefined (reading 'length')",
    "at Object.<anonymous> (test/cart.test.js:112:15)",
    "expect(received).toBeCloseTo(expected, precision)",
    "Expected: 0.3 Received: 0.30000000000000004",
    "expected [ 10, 20, 30, 40 ] to deeply equal [1,2,3]",
    'expected {"name":"lamp","price":1999} to match',
    "sqlalchemy.OperationalError: connect ECONNREFUSED 127.0.0.1:5432",
    "error[E0425]: cannot find function `total` in this scope",
    "src/a.ts(12,5): error TS2322: Type 'string' is not assignable to type 'number'.",
    "expected 14.285714285714286 to equal 14.29",
    "assert 'AB-120' == '1,235,234.00'",
    "expected 2024-02-29T10:00:00.000Z to be after 1000000",
  ])("%s", (line) => {
    expect(stranger.output(line)).toBe(line);
  });

  it("in the recorded runs of every runner, even without their source", async () => {
    const failing = [...recordings.keys()].filter((name) => /\/(fail|load|missing)$/.test(name));
    const lines = (await Promise.all(failing.map((name) => readRecording(name)))).flatMap(
      ({ why }) => why,
    );
    expect(lines.length).toBeGreaterThan(50);
    // All that is masked is an address in memory or in an object file, and a place inside Ruby.
    const masked = /(?<!add at |^waives\.|kernel_require\.)\[redacted/;
    expect(lines.filter((line) => masked.test(line))).toEqual([]);
  });

  it("with the words around a masked value", () => {
    expect(stranger.output("bad url 'https://example.com/cart?session=f3a9c2e17b&page=next'")).toBe(
      "bad url 'https://example.com/cart?session=[redacted]&page=next'",
    );
  });

  it("with the module and class in front of a masked name", () => {
    expect(stranger.output("test_v.T.test_9dd4e461268c")).toBe("test_v.T.test_[redacted]");
  });

  it("whatever harmless variables are set", () => {
    const env = { CI: "true", NODE_ENV: "test", USER: "root", LOG_LEVEL: "error", PORT: "3000" };
    const line = "test of root: error, expected true to equal 3000";
    expect(new Redactor("/project", env).output(line)).toBe(line);
  });
});

describe("text that is not a word", () => {
  const line = "expected 'zq8Xv-31kw' to equal frobnicate(98765432)";
  const source = "frobnicate(98765432) === 'zq8Xv-31kw'";
  const output = (repo) => new Redactor(repo.dir, {}).output(line);
  const masked = "expected '[redacted]' to equal [redacted])";

  it("is kept when a tracked file or a new test contains it", () => {
    expect(output(project({ "data/cases.txt": source }))).toBe(line);
    expect(output(project({}, { "test/new.test.js": source }))).toBe(line);
  });

  it("is masked when only a log, an ignored file or a ledger contains it", () => {
    const ledger = { ".superpowers/ledger/old/events.jsonl": source };
    expect(output(project(ledger, { "run.log": source, "private/a.js": source }))).toBe(masked);
  });

  it.skipIf(process.platform === "win32")("is masked when a link leads to it", () => {
    const repo = project({}, { "private/a.js": source });
    symlinkSync("private/a.js", repo.path("a.js"));
    expect(output(repo.commit())).toBe(masked);
  });

  it("is found in a large repository when the output names the file", () => {
    const filler = Array.from({ length: 2100 }, (_, n) => [`a/test${n}.txt`, ""]);
    const repo = project({ ...Object.fromEntries(filler), "z/rules.js": source });
    const text = `${line} (z/rules.js:1:1)`;
    expect(new Redactor(repo.dir, {}).output(text)).toBe(text);
  });

  it("is masked when it is long and random, and only an uncommitted file contains it", () => {
    for (const key of ["Zk83hQp0vLx7Tn2m", "wqpd-hzmk-rtvb-xnlc"]) {
      const pasted = `key = "${key}"`;
      const repo = project({ "a.js": "" }, { "a.js": pasted, "test/keys.js": pasted });
      expect(new Redactor(repo.dir, {}).output(`got ${key}`)).toBe("got [redacted]");
      expect(new Redactor(repo.commit().dir, {}).output(`got ${key}`)).toBe(`got ${key}`);
    }
  });

  it("is kept when the code joined it from known texts, or changed its case", () => {
    const repo = project({}, { "a.js": '"田中太郎" + "さんです"; "привет"; "Crème Brûlée"' });
    const text = "got '田中太郎さんです' 'ПРИВЕТ' 'crème_brûlée'";
    expect(new Redactor(repo.dir, {}).output(text)).toBe(text);
  });
});

describe("a value that looks like ordinary text", () => {
  const phrase = "correct horse battery staple";
  const repo = project(
    { "README.md": "A hunter is a kind of horse.\n" },
    {
      ".env": "DB_PASSWORD=hunter\nexport DOOR='4821' # the PIN\n",
      "api/.env.local": `WALLET="${phrase}"\n`,
      "private/keys/.env": "URL=redis://app:sun%20flower@localhost\n",
    },
  );
  const redactor = new Redactor(repo.dir, { SOMETHING: "marmalade" });
  const bytes = Buffer.from("hunter");

  it.each([
    ["'hunter'", "'[redacted]'"],
    ["HUNTER", "[redacted]"],
    ["4821", "[redacted]"],
    ["marmalade", "[redacted]"],
    ["sun flower", "[redacted]"],
    [phrase, "[redacted]"],
    [encodeURIComponent(phrase), "[redacted]"],
    ["'correct ho…'", "'[redacted]…'"],
    ["'cor...staple'", "'[redacted]...[redacted]'"],
    ["'battery'", "'[redacted]'"],
    ["correct horse\nbattery staple", "[redacted]"],
    [inspect(phrase.split(" ")), "[ '[redacted]' ]"],
    [inspect([..."hunter"]), "[ '[redacted]' ]"],
    [inspect(bytes), "<Buffer [redacted]>"],
    [JSON.stringify([...bytes]), "[[redacted]]"],
    [bytes.toString("base64"), "[redacted]"],
  ])("is masked as %j", (printed, masked) => {
    expect(redactor.output(`got ${printed} back`)).toBe(`got ${masked} back`);
    expect(redactor.prose(`got ${printed} back`)).toBe(`got ${masked} back`);
  });

  it("does not take other words with it", () => {
    const line = "the correct battery for hunters costs 48210";
    expect(redactor.output(line)).toBe(line);
  });
});

it.each([
  ["credentials.json", '{"user": "kim", "dbPassword": "velvet-hammer-ocean"}'],
  ["settings.local.yml", "user: kim\napi_key: velvet-hammer-ocean\n"],
  [".npmrc", "//example.com/:_authToken=velvet-hammer-ocean\n"],
  ["token.txt", "velvet-hammer-ocean\n"],
])("a password made of words is masked when the git-ignored %s has it", (name, text) => {
  const redactor = new Redactor(project({}, { [`private/${name}`]: text }).dir, {});
  expect(redactor.output("kim sent velvet-hammer-ocean")).toBe("kim sent [redacted]");
});

describe("prose", () => {
  it.each([
    "Make the Elasticsearch deduplication idempotent, see JIRA-1234 and CVE-2024-12345",
    "Zahlungsbedingungen und Geschwindigkeitsbegrenzung berücksichtigen",
    "Die abgeleiteten Werte werden ausgegeben, obwohl das nicht beabsichtigt ist",
    "L'opzione richiede una dichiarazione raggiungibile",
    "Finding f-3a9c2e1 is still open",
    "修复登录页面的错误, исправить округление",
    "`items[i+1].price*qty` overflows at 2147483647 in src/a/b.ts:120-135",
    "The password: must be longer. See https://github.com/acme/shop/pull/123#discussion",
  ])("stays readable: %s", (text) => {
    expect(stranger.prose(text)).toBe(text);
  });
});

it.each([
  "pnpm --filter @acme/ui exec vitest run --coverage.enabled=false",
  "go test -race -gcflags=all=-l -run 'TestS3V2' ./pkg/k8s/...",
  "bundle exec rspec spec/models/user_spec.rb:42",
  "JWT_SECRET=testsecret DATABASE_URL=postgres://postgres:postgres@localhost:5432/test npm test",
  "PYTHONDONTWRITEBYTECODE=1 uv run pytest -xvvs tests/test_oauth2.py::TestPkce::test_s256",
  "TZ=Europe/Berlin npx playwright test --browser=webkit 'e2e/**/*.spec.ts'",
  "./gradlew :app:testDebugUnitTest --tests '*WarenkorbTest'",
  "go test -run '^TestParseIPv6$' ./pkg/netutil/...",
  "mvn -B -ntp -Dtest=CartServiceIT -DfailIfNoTests=false verify",
  "RUSTFLAGS=-Dwarnings cargo nextest run --target x86_64-unknown-linux-gnu",
  "ctest --test-dir build/x86_64-linux-gnu -j8 -R '^io_.*$'",
])("an ordinary command is not taken for a secret: %s", (command) => {
  expect(stranger.hasSecret(command)).toBe(false);
});

it.each(["tumeravokila", "90817263", "жщфыкцзхйэюб", "deadbeefcafe1234", "--password sunflower"])(
  "a command is as strict as output about %s",
  (secret) => {
    expect(stranger.hasSecret(`node sign.js ${secret}`)).toBe(true);
    expect(stranger.command(`node sign.js ${secret}`)).toContain("[redacted]");
  },
);

it("a command may name a path that exists, however random it looks", () => {
  const redactor = new Redactor(project({}, { "private/k8Jq2mZx7Lp4.js": "" }).dir, {});
  expect(redactor.hasSecret("node --require=private/k8Jq2mZx7Lp4.js a.js")).toBe(false);
  expect(redactor.hasSecret("node --require=private/Zz93hQw1Rt55.js a.js")).toBe(true);
});

describe("a common shape of secret that is in no variable", () => {
  const random = randomStrings(2027);
  const hex = (length) => random(ALPHABETS.hex, length);
  const base62 = (length) => random(ALPHABETS.base62, length);
  const base64 = (length) => random(`${ALPHABETS.base62}+/`, length);
  const urlSafe = (length) => random(`${ALPHABETS.base62}-_`, length);
  const digits = (length) => random(DIGITS, length);
  const groups = (sizes, make, separator) => sizes.map(make).join(separator);

  it.each([
    ["AWS key id", "AKIA", random(`${UPPER}234567`, 16)],
    ["AWS secret key", "", base64(40)],
    ["Azure storage key", "AccountKey=", `${base64(86)}==`],
    ["Azure client secret", "", `${base62(3)}8Q~${random(`${ALPHABETS.base62}~._-`, 34)}`],
    ["Google API key", "AIza", urlSafe(35)],
    ["Google app password", "", groups([4, 4, 4, 4], (size) => random(LOWER, size), " ")],
    ["Apple app password", "", groups([4, 4, 4, 4], (size) => random(LOWER, size), "-")],
    ["GitHub token", "ghp_", base62(36)],
    ["GitHub fine-grained token", "github_pat_", `${base62(22)}_${base62(59)}`],
    ["GitLab token", "glpat-", urlSafe(20)],
    ["npm token", "npm_", base62(36)],
    ["Slack token", "xoxb-", `${digits(12)}-${digits(13)}-${base62(24)}`],
    ["Slack webhook", "https://hooks.slack.com/services/", groups([9, 11, 24], base62, "/")],
    ["Stripe key", "sk_live_", base62(24)],
    ["OpenAI key", "sk-proj-", urlSafe(100)],
    ["SendGrid key", "SG.", `${urlSafe(22)}.${urlSafe(43)}`],
    ["Mailgun key", "key-", hex(32)],
    ["Twilio token", "", hex(32)],
    ["Datadog application key", "", hex(40)],
    ["Heroku key", "", groups([8, 4, 4, 4, 12], hex, "-")],
    ["Telegram token", "", `${digits(10)}:${urlSafe(35)}`],
    ["Discord token", "", groups([24, 6, 27], urlSafe, ".")],
    ["JSON Web Token", "eyJ", groups([33, 60, 43], urlSafe, ".")],
    ["Sentry DSN", "https://", `${hex(32)}@o${digits(6)}`],
    ["Django secret key", "", random(`${LOWER}${DIGITS}!@#$%^&*(-_=+)`, 50)],
    ["bcrypt hash", "$2b$12$", random(`${ALPHABETS.base62}./`, 53)],
    ["TOTP seed", "", random(`${UPPER}234567`, 16)],
    ["Basic authentication", "Basic ", Buffer.from("kim:sunflower").toString("base64")],
    ["database URL", "postgres://app:", "sunflower@"],
    ["password assignment", "password=", "sunflower"],
    ["licence key", "", groups([5, 5, 5, 5, 5], (size) => random(UPPER + DIGITS, size), "-")],
    ["card number", "", groups([4, 4, 4, 4], digits, " ")],
  ])("is masked: %s", (_, prefix, secret) => {
    const text = `expected '${prefix}${secret}' to be hidden`;
    expect(leakedParts(stranger.output(text), secret, 6)).toEqual([]);
    expect(leakedParts(stranger.prose(text), secret, 6)).toEqual([]);
    expect(leakedParts(stranger.command(text), secret, 6)).toEqual([]);
  });
});

it("redacts hostile text in linear time", () => {
  const redactor = new Redactor("/project", { API_KEY: `${"a".repeat(40)}b` });
  for (const unit of ["a", "Aaa", "1 ", "a:", "://", "'", "Abc.", "password=", "/a"]) {
    expect(redactor.prose(`${unit.repeat(100_000)} end`)).toMatch(/end$/);
  }
});
