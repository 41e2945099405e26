import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../examples/scenario.mjs";
import { signHmac } from "../../src/roborev/daemon/signing.ts";
import { fake, flawed, real, Story } from "./story.ts";

const hasSockets = process.platform !== "win32";
const signingKey = { id: "ci.1", secret: "0f".repeat(64) };

async function committed(context, options, kind = "no work") {
  const story = await Story.begin(context, fake(options), { kind });
  story.commit({ "src/fee.js": "1\n" });
  return story;
}

describe("this machine's daemon", () => {
  test("if it is down, checkpoints and live gates fail but status works", async (context) => {
    const story = await committed(context, {}, "quick");
    await story.must("checkpoint");
    await story.finish();
    await story.daemon.stop();
    expect(await story.sp("checkpoint")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("roborev daemon start"),
    });
    expect(await story.liveGate()).toMatchObject({
      blocks: ["roborev-unavailable"],
      standing: "not-checked",
    });
    expect((await story.gate()).blocks).toEqual([]);
    rmSync(story.daemon.runtimeFile);
    expect((await story.json("status")).roborev).toMatchObject({
      source: "ledger",
      problem: expect.stringMatching(/roborev init/),
    });
  });

  test("sp gives up on a daemon that never answers", async (context) => {
    const story = await committed(context);
    story.daemon.intercept = () => new Promise(() => {});
    const [checkpoint, status] = await Promise.all([story.sp("checkpoint"), story.sp("status")]);
    expect([checkpoint.code, status.code]).toEqual([1, 0]);
    expect(checkpoint.stderr).toContain("no reply in time");
  });

  test("a read is sent again if the daemon drops the connection", async (context) => {
    const story = await committed(context);
    let drops = 0;
    story.daemon.intercept = (route) => {
      if (route === "/api/jobs" && drops++ === 0) story.daemon.servers[0].closeAllConnections();
    };
    expect(await story.checkpoint()).toMatchObject({ code: 0, jobs: [1] });
    expect(drops).toBeGreaterThan(1);
  });

  test("auth_key is sent to the daemon, never to a process on its old port", async (context) => {
    const story = await committed(context, { version: "0.76", authKey: "k3y-0f-the-daemon" });
    const { requests, runtimeFile } = story.daemon;
    await story.must("checkpoint");
    story.daemon.guardsPing = false;
    await story.must("checkpoint");
    story.daemon.guardsPing = true;
    writeFileSync(
      runtimeFile,
      JSON.stringify({ ...JSON.parse(readFileSync(runtimeFile, "utf8")), pid: 2 ** 30 }),
    );
    requests.length = 0;
    expect((await story.sp("checkpoint")).stderr).toContain("another process has");
    expect(requests.map(({ route, headers }) => [route, headers.authorization])).toEqual([
      ["/api/ping", undefined],
    ]);
    expect((await story.liveGate()).findings[0].message).toContain("HTTP 401");
    expect(
      (await story.gate({ url: story.daemon.url, key: "k3y-0f-the-daemon\n" })).blocks,
    ).toEqual([]);
  });

  test.skipIf(!hasSockets)(
    "if a sandbox denies TCP, sp tries the socket, then names the sandbox",
    async (context) => {
      const socket = join(scratchFolder(), "s");
      const story = await committed(context, { version: "0.76", socket });
      const preload = fileURLToPath(new URL("no-tcp.cjs", import.meta.url));
      const sandboxed = story.in(
        story.repo.at(".", { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` }),
      );
      await sandboxed.must("checkpoint");
      expect((await story.gate({ url: `unix://${socket}` })).standing).toBe("verified");
      rmSync(socket);
      const { code, stderr } = await sandboxed.sp("checkpoint");
      expect(code).toBe(1);
      expect(stderr).toMatch(/was denied \(tried unix:.* and http:.*sandbox/);
      expect(stderr).not.toContain("daemon start");
    },
  );

  test.for([
    [
      "has no agent",
      [503, { error: "no review agent available" }],
      /no review agent available.*roborev init/,
    ],
    [
      "excludes the branch",
      [200, { skipped: true, reason: "it is excluded" }],
      /it is excluded.*\.roborev\.toml/,
    ],
    ["answers with something else", [200, "<html>"], /cannot be read/],
  ])("a daemon that %s fails the checkpoint", async ([, reply, message], context) => {
    const story = await committed(context);
    story.daemon.intercept = (route) => (route === "/api/enqueue" ? reply : undefined);
    expect(await story.sp("checkpoint")).toMatchObject({
      code: 1,
      output: expect.stringMatching(message),
    });
  });

  test.skipIf(!process.env.ROBOREV_BIN)(
    "the real roborev is found on a unix socket and reports exclusions (needs ROBOREV_BIN)",
    async (context) => {
      const story = await Story.begin(
        context,
        real({ address: `unix://${join(scratchFolder(), "s")}` }),
        {
          kind: "no sp",
        },
      );
      story.commit({ "src/fee.js": flawed("high") });
      expect(await story.checkpoint()).toMatchObject({ code: 1, findings: [{ severity: "high" }] });
      story.commit({ ".roborev.toml": 'excluded_branches = ["work"]\n' });
      expect((await story.checkpoint()).problems[0]).toContain("is excluded from reviews");
    },
  );
});

describe("the signed remote reader", () => {
  test("the signer gives RFC 9421's HMAC test vector (appendix B.2.5)", async () => {
    const secret =
      "uzvJfB4u3N0Jy4T7NZ75MDVcr8zSTInedJtkgcu46YW4XByzNJjxBdtjUkdJPBtbmHhIDi6pcl8jsasjlTMtDQ==";
    const headers = { Date: "Tue, 20 Apr 2021 02:07:55 GMT", "Content-Type": "application/json" };
    const signed = await signHmac(
      { method: "POST", url: "https://example.com/foo?param=Value&Pet=dog", headers },
      { id: "test-shared-secret", secret: Buffer.from(secret, "base64") },
      {
        name: "sig-b25",
        fields: ["date", "@authority", "content-type"],
        params: ["created", "keyid"],
        paramValues: { created: new Date(1618884473_000) },
      },
    );
    expect(signed).toMatchObject({
      "Signature-Input":
        'sig-b25=("date" "@authority" "content-type");' +
        'created=1618884473;keyid="test-shared-secret"',
      Signature: "sig-b25=:pxcQw6G3AjtMBQjwo8XzkZf/bws5LelbaMk5rGIGtE8=:",
    });
  });

  test("the gate signs every attempt, and finds jobs under another path", async (context) => {
    const story = await committed(context, { version: "0.76", signingKey });
    const { daemon } = story;
    const job = { git_ref: story.repo.git("rev-parse", "HEAD"), repo_path: "elsewhere" };
    const { review, comments } = daemon.add({
      ...job,
      prompt: story.repo.git("show"),
      result: [{ severity: "high", problem: "uncapped" }],
    });
    const busy = [[503, { error: "busy" }]];
    daemon.intercept = (route) => (route === "/api/review" ? busy.pop() : undefined);
    const env = {
      SP_ROBOREV_URL: `${daemon.url}/`,
      SP_ROBOREV_KEY_ID: signingKey.id,
      SP_ROBOREV_KEY: signingKey.secret,
    };
    const { findings, roborev } = await story.in(story.repo.at(".", env)).json("gate");
    expect(roborev.standing).toBe("verified");
    expect(findings.map(({ rule }) => rule)).toContain("roborev-open");
    expect(daemon.requests.filter(({ status }) => status !== 200)).toMatchObject([{ status: 503 }]);

    review.closed = true;
    comments.push({ responder: "lead", response: "capped upstream" });
    const source = { url: daemon.url, keyId: signingKey.id, key: signingKey.secret };
    expect((await story.gate(source)).findings).toMatchObject([{ rule: "exception" }]);
  });

  test("a bad URL or key blocks before any request, and the key is not shown", async (context) => {
    const story = await committed(context, { version: "0.76", signingKey });
    const { url, requests } = story.daemon;
    for (const [source, message] of [
      [{ url, keyId: "ci.1" }, "without its key"],
      [{ url, keyId: "ci.1", key: "not-128-hex-digits" }, "128 hex digits"],
      [{ url: url.replace("//", "//me:not-128-hex-digits@") }, "no password"],
      [{ url: url.replace("http://", "") }, "starts with https://"],
    ]) {
      const { findings } = await story.gate(source);
      expect(findings).toMatchObject([
        { rule: "roborev-unavailable", message: expect.stringContaining(message) },
      ]);
      expect(JSON.stringify(findings)).not.toContain("not-128");
    }
    expect(requests).toEqual([]);
  });
});
