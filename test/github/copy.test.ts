// The one copy of sp that the hooks and the Action share.
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { resolve } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { docsChange, opened } from "./stories.ts";

const INIT_ALL = ["init", "--github", "--agent", "claude"];
const GATE = ".github/workflows/sp.yml";
const filesOf = (project) => project.commit().git("ls-files").split("\n");

test("adopting sp adds at most 40 files and 2 MB, which oxfmt is told to skip", () => {
  const project = Scenario.empty({ ".oxfmtrc.json": "{}" });
  expect(project.must(...INIT_ALL).stdout).toMatch(/CODEOWNERS:.*\/\.superpowers\/bin\/ @/s);
  const added = filesOf(project).filter((path) => path !== ".oxfmtrc.json");
  expect(added.length).toBeLessThanOrEqual(40);
  const bytes = added.reduce((sum, path) => sum + statSync(project.path(path)).size, 0);
  expect(bytes).toBeLessThan(2_000_000);
  expect(project.read(".prettierignore")).toMatch(/^\.superpowers\/$/m);
});

test.each([80, 160])("Biome, at a width of %i, passes what init adds", (width) => {
  const project = Scenario.empty({
    "biome.json": `{\n\t"formatter": { "lineWidth": ${width} }\n}\n`,
  });
  project.must(...INIT_ALL);
  const biome = resolve("node_modules/@biomejs/biome/bin/biome");
  const { code, output } = project.run(process.execPath, [biome, "check", "--error-on-warnings"]);
  expect(code, output).toBe(0);
});

test("the Action reaches the API through the runner's proxy", async () => {
  const { github, check } = await opened(docsChange());
  const api = new URL(github.env.GITHUB_API_URL);
  const asked = [];
  const proxy = createServer().on("connect", (request, client) => {
    asked.push(request.url);
    const server = connect(Number(api.port), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(server).pipe(client);
    });
    for (const socket of [client, server]) socket.on("error", () => {});
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close());
  // A loopback address is never sent to a proxy, so the API gets a name that only the proxy knows.
  const env = {
    GITHUB_API_URL: `http://api.invalid${api.pathname}`,
    http_proxy: `http://127.0.0.1:${proxy.address().port}`,
  };
  expect(await check({ env })).toMatchObject({ code: 0, warnings: [] });
  expect([asked[0], github.comments.length]).toEqual(["api.invalid:80", 1]);
});

const RELEASE = "da1fe1f";
const hasRelease = new Scenario(".").run("git", ["cat-file", "-e", RELEASE]).code === 0;

describe.runIf(hasRelease && process.platform !== "win32")("a set-up that 0.1.0 wrote", () => {
  function released() {
    const home = scratchFolder();
    const unpack = `git archive ${RELEASE} dist skills action.yml | tar -x -C "$0"`;
    new Scenario(".").run("sh", ["-c", unpack, home]);
    const project = Scenario.empty({ "package.json": '{"scripts":{"test":"node --test"}}' });
    expect(project.run(process.execPath, [`${home}/dist/sp.cjs`, ...INIT_ALL]).code).toBe(0);
    return project;
  }

  test("is upgraded by `sp init`", () => {
    const project = released();
    expect(filesOf(project).length).toBeGreaterThan(200);
    expect(project.must("doctor").stdout).toContain("uses the Action of an older sp");
    expect(project.must("init").stderr).toBe("");
    expect(filesOf(project).length).toBeLessThanOrEqual(40);
    expect(project.read(GATE)).toContain("COPY: .superpowers/bin");
    const doctor = project.run(process.execPath, [".superpowers/bin/sp.cjs", "doctor"]);
    expect(doctor.stdout).toContain("0 problems, 0 warnings.");
  });

  test("keeps an up-to-date Action where an edited workflow looks for it", () => {
    const project = released().edit(GATE, "[1/1]", "[1/2, 2/2]");
    expect(project.must("init").stderr).toContain(
      `second copy in .superpowers/action, for ${GATE}`,
    );
    expect(project.read(".superpowers/action/action.yml")).toContain("main: action.cjs");
    expect(existsSync(project.path(".superpowers/action/lib/main.cjs"))).toBe(true);
    project.edit(GATE, /\.superpowers\/action/g, ".superpowers/bin").must("init");
    expect(existsSync(project.path(".superpowers/action"))).toBe(false);
  });
});
