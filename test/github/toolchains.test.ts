// What `sp init --github` makes of a project's files, and of its own CI.
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { Scenario } from "../../examples/scenario.mjs";
import { surveyProject } from "../../src/github/survey.ts";
import { jobSetup } from "../../src/github/toolchain.ts";

const GATE = ".github/workflows/sp.yml";
const CI = ".github/workflows/ci.yml";
const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });

/** The suite, and the set-up steps in a few words each. */
function survey(files, folder = ".") {
  const found = surveyProject(Scenario.empty().at(folder).write(files).dir);
  const words = jobSetup(found, found.testCommand).setup.steps.map((step) => {
    const inputs = Object.values(step.with ?? {}).filter((value) => value !== undefined);
    if (step.uses) return [/\/(.*)@/.exec(step.uses)[1], ...inputs].join(" ");
    return step.run.trim() + (step["working-directory"] ? ` in ${step["working-directory"]}` : "");
  });
  return { ...found, steps: words.join("; ") };
}

const PYPROJECT = '[project]\nname = "a"\n[project.optional-dependencies]\ntest = []\ndocs = []\n';
const pnpm = (format, more) => ({
  "package.json": manifest({}, more),
  "pnpm-lock.yaml": `lockfileVersion: '${format}'\n`,
});

test.each([
  // With no lockfile at the top, setup-node's automatic cache would fail.
  [{ "package.json": "{}", ".nvmrc": "22" }, /^setup-node web\/.nvmrc false$/],
  [{ "package.json": '{"devDependencies":{}}' }, /lts\/\* false; npm install in web$/],
  [
    {
      "package.json": "{}",
      "../pnpm-lock.yaml": "",
      "../package.json": '{"packageManager":"pnpm@10"}',
    },
    /corepack enable\npnpm install --frozen-lockfile$/,
  ],
  // The latest pnpm would refuse these.
  [pnpm("9.0"), /--global pnpm@10\n/],
  [pnpm("6.0"), /--global pnpm@8\n/],
  [pnpm("9.0", { engines: { pnpm: "^9.4" } }), /--global pnpm@9\n/],
  [pnpm("9.0", { engines: { pnpm: ">=11" } }), /--global pnpm@11\n/],
  [{ "package.json": "{}", "yarn.lock": "__metadata:" }, /yarn install --immutable in web$/],
  [{ "package.json": "{}", "bun.lock": "" }, /--global bun\nbun install --frozen-lockfile in web$/],
  [
    { "pyproject.toml": PYPROJECT, "requirements-dev.txt": "" },
    /3.x; python -m pip install -r requirements-dev.txt --editable ".\[test\]" pytest in web/,
  ],
  [{ "pyproject.toml": "[dependency-groups]\ndev = []\n" }, /--upgrade pip\n.* --group dev/],
  [
    { "pyproject.toml": "", "uv.lock": "", ".python-version": "3.12" },
    /^setup-python web\/\.python-version; pipx install uv\nuv sync --locked/,
  ],
  [
    {
      "pyproject.toml": "[dependency-groups]\ntest = []\n[tool.uv]\nconflicts = []",
      "uv.lock": "",
    },
    /uv sync --locked --group test in web$/,
  ],
  [{ "pyproject.toml": "", "poetry.lock": "" }, /poetry install/],
  // `go mod download` would edit go.work.sum.
  [{ "go.mod": "go 1.22", "../go.work": "go 1.22" }, /^setup-go go.work$/],
  [{ "go.mod": "go 1.15" }, /^setup-go stable$/],
  [{ "Cargo.toml": "", "../Cargo.lock": "" }, /^cargo fetch --locked in web$/],
  [{ "pom.xml": "" }, /^setup-java temurin 21$/],
])("the install step fits a project in web/ with %j", (files, steps) => {
  expect(survey(files, "web").steps).toMatch(steps);
});

test.each([
  [{ "manage.py": "", "requirements.txt": "Django" }, /^python3? manage.py test$/, /-r req/],
  [{ "manage.py": "", "requirements.txt": "pytest-django" }, /-m pytest$/, /-r req/],
  [{ "deno.json": '{"tasks":{"test":"deno test"}}' }, /^deno task test /, /setup-deno/],
  [{ "package.json": "{}", "bun.lock": "", "a.test.ts": "" }, /^bun test/, /bun install/],
  [{ Gemfile: "", "spec/a_spec.rb": "" }, /^bundle exec rspec/, /setup-ruby ruby true/],
  [{ Gemfile: "", "bin/rails": "", "config/database.yml": "" }, /^bin\/rails test/, /db:test/],
  [{ "composer.json": '{"phpunit/phpunit":1}' }, /^vendor\/bin\/phpunit/, /composer install/],
  [{ "A.sln": "", "A/A.csproj": "<X>net8.0</X>" }, /^dotnet test/, /setup-dotnet 8.0.x/],
  [{ "CMakeLists.txt": 'option(A_TESTS "" OFF)' }, /-DA_TESTS=ON && .* && ctest/, /^$/],
  [{ "mix.exs": "" }, /^mix test$/, /setup-beam .*; mix deps.get/],
  [{ "Package.swift": "" }, /^swift test/, /swift package resolve/],
  [{ "pubspec.yaml": "sdk: flutter", "test/a_test.dart": "" }, /^flutter test$/, /flutter-action/],
  [{ "go.work": "use (\n\t.\n\t./b\n)\n" }, /^go test \.\/\.\.\. \.\/b\/\.\.\.$/, /setup-go/],
  [
    { "go.mod": "", "a_test.go": "", "my exp/go.mod": "", "my exp/a_test.go": "" },
    /^go test \.\/\.\.\. && \(cd 'my exp' && go test \.\/\.\.\.\)$/,
    /^setup-go go.mod$/,
  ],
  [
    {
      "backend/pyproject.toml": "",
      "backend/tests/test_a.py": "",
      "frontend/package.json": manifest({ test: "vitest" }),
      "frontend/package-lock.json": "{}",
    },
    /^\(cd backend && python3? -m pytest\) && \(cd frontend && npm test\)$/,
    /setup-python .*setup-node .*pytest in backend; npm ci in frontend$/,
  ],
])("with no CI, the suite and set-up of %j are found", (files, command, steps) => {
  expect(survey(files)).toMatchObject({
    testCommand: expect.stringMatching(command),
    steps: expect.stringMatching(steps),
  });
});

test.each([
  [{ "build.gradle": "" }, "gradle test", ["**/build/test-results/**/*.xml"]],
  [{ "api/deno.json": "{}" }, expect.stringMatching(/--junit-path=junit.xml$/), ["api/junit.xml"]],
  [{ "composer.json": '"pestphp/pest"' }, "vendor/bin/pest --log-junit junit.xml", ["junit.xml"]],
  [{ "composer.json": '"phpunit/phpunit"' }, "vendor/bin/phpunit", undefined],
])("init asks for reports where the output of %j cannot be read", (files, command, reports) => {
  const scenario = Scenario.empty(files);
  scenario.must("init");
  const { testCommand, testReports } = parse(scenario.read(".superpowers/config.yml"));
  expect([testCommand, testReports]).toEqual([command, reports]);
});

test("init names the tests that it leaves out, and builds packages that export built files", () => {
  const scenario = Scenario.empty({
    ".gitignore": "dist/\n",
    "package.json": manifest({ test: "vitest", build: "tsc -b" }, { workspaces: ["packages/*"] }),
    "packages/a/package.json": '{"exports":"./dist/index.js"}',
    "tools/migrate/Cargo.toml": "",
    "examples/go.mod": "",
  });
  expect(scenario.must("init").stdout).toMatch(/leaves out.*\n- cd tools\/migrate && cargo test\n/);
  expect(parse(scenario.read(".superpowers/config.yml"))).toMatchObject({
    testCommand: "npm test",
    gate: { build: "npm run build" },
  });
});

describe("a repository whose CI runs the tests", () => {
  const WORKFLOW = `
on: [push, pull_request]
permissions: write-all
env: { TZ: UTC, DEPLOY_KEY: "\${{ secrets.KEY }}", RUSTFLAGS: -D warnings }
jobs:
  e2e:
    runs-on: ubuntu-latest
    steps: [{ run: pytest tests/browser }]
  test:
    runs-on: \${{ matrix.os }}
    environment: production
    permissions: { contents: write }
    strategy:
      matrix:
        os: [windows-latest, ubuntu-24.04]
        python: [3.9, 3.10, pypy3.11]
    services:
      db:
        image: postgres:16
        credentials: { username: me, password: "\${{ secrets.REGISTRY }}" }
        ports: [5432:5432]
    steps:
      - uses: actions/checkout@v4
        with: { submodules: recursive, token: "\${{ secrets.PAT }}" }
      - uses: ./.github/actions/prepare
        with: { version: "\${{ matrix.python }}", token: "\${{ secrets.PAT }}" }
      - { name: Windows only, if: runner.os == 'Windows', run: choco install x }
      - { run: ruff check . }
      - { name: Log in, run: "login \${{ env.DEPLOY_KEY }}" }
      - { name: Pieces, run: "echo \${{ '$' }}{{ secrets.KEY }}" }
      - { uses: aws-actions/configure-aws-credentials@v4 }
      - env: { DB: "postgres://localhost/a", TOKEN: "\${{ github.token }}" }
        run: |
          python migrate.py
          coverage run -m pytest --cov=a -x
      - run: ./deploy
`;
  const ACTION = `
inputs: { version: {}, token: {} }
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with: { python-version: "\${{ inputs.version }}", token: "\${{ inputs.token }}" }
    - { run: pip install -e ., shell: bash }
`;

  test("gives the run job its set-up, with no secret and no permission", () => {
    const scenario = Scenario.empty({
      "pyproject.toml": "",
      [CI]: WORKFLOW,
      ".github/actions/prepare/action.yml": ACTION,
    });
    const { stdout } = scenario.must("init", "--github");
    const { run } = parse(scenario.read(GATE)).jobs;
    expect(stdout).toContain("The full suite is `python -m pytest -x`");
    expect(stdout).toMatch(/job "test".*except for:\n- DEPLOY_KEY.*TOKEN.*"Log in".*aws-actions/s);
    expect(JSON.stringify(run)).not.toMatch(/secrets|github\.token|"write"|production|deploy/);
    expect([run["runs-on"], run.permissions, run.env, run.services]).toEqual([
      "ubuntu-24.04",
      { contents: "read" },
      { TZ: "UTC" },
      { db: { image: "postgres:16", ports: ["5432:5432"] } },
    ]);
    expect(run.steps[0].with).toMatchObject({ submodules: "recursive" });
    expect(run.steps.slice(2, -1)).toMatchObject([
      { uses: "actions/setup-python@v5", with: { "python-version": "3.10" } },
      { run: "pip install -e ." },
      { run: "python migrate.py\n" },
      { run: "git checkout -- ." },
      { id: "sp", env: { DB: "postgres://localhost/a" } },
    ]);
  });

  const ci = (...steps) =>
    `on: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps: [${steps}]\n`;
  test.each([
    [
      "takes a script that runs only the tests",
      { "package.json": manifest({ test: "eslint", "test:spec": "vitest" }) },
      ["run: npm ci", "run: npm run test:lint", "run: npm run test:spec"],
      { testCommand: "npm run test:spec", steps: expect.not.stringContaining("lint") },
    ],
    [
      "runs pytest without tox, and installs what tox would",
      { "pyproject.toml": PYPROJECT },
      ["uses: actions/setup-python@v5", "run: pip install tox", "run: tox -e py"],
      { testCommand: expect.stringMatching(/pytest$/), steps: expect.stringMatching(/\[test/) },
    ],
    [
      "keeps the features, and runs every package",
      { "Cargo.toml": "[workspace]" },
      ["run: cargo nextest run -p a --all-features"],
      { testCommand: "cargo test --all-features --workspace" },
    ],
    [
      "does not download Go modules, which edits go.work.sum",
      { "go.mod": "" },
      ["uses: actions/setup-go@v5", "run: go mod download", "run: make test"],
      { testCommand: "go test ./...", steps: "setup-go" },
    ],
    [
      "knows a suite that no file reveals",
      {},
      ["uses: mlugg/setup-zig@v2", "run: zig build test"],
      { testCommand: "zig build test", steps: "setup-zig" },
    ],
    [
      "does not take a step that prepares the database for the tests",
      { Gemfile: "", "bin/rails": "" },
      ["uses: ruby/setup-ruby@v1", "run: bin/rails db:test:prepare", "run: bin/rails test -w"],
      { testCommand: "bin/rails test -w", steps: expect.stringContaining("db:test:prepare") },
    ],
    [
      "copies no script from a job that checks out into another folder",
      { "go.mod": "" },
      ["{ uses: actions/checkout@v4, with: { path: a } }", "run: a/prepare", "run: go test"],
      { steps: "setup-go go.mod" },
    ],
    [
      "installs the package manager before a copied step uses it",
      { ...pnpm("9.0"), "package.json": manifest({ test: "vitest" }) },
      ["run: sudo apt-get install libvips", "run: pnpm run generate", "run: make test"],
      { steps: expect.stringMatching(/libvips; npm install --global pnpm.*generate/s) },
    ],
    ["is ignored if it is not valid", { "go.mod": "" }, ["{"], { testCommand: "go test ./..." }],
  ])("%s", (_, files, steps, expected) => {
    expect(survey({ ...files, [CI]: ci(...steps) })).toMatchObject(expected);
  });
});

test("doctor warns when the workflow lacks the suite's toolchain, until init adds it", () => {
  const scenario = Scenario.empty({ "package.json": manifest({ test: "vitest" }) });
  scenario.must("init", "--github");
  scenario.must("config", "testCommand", "npm test && php artisan test && sbt test");
  expect(scenario.must("doctor").stdout).toMatch(/warn +workflow +the tests need PHP and sbt,/);
  expect(scenario.must("init", "--github").stdout).toContain("add steps that install sbt");
  expect(scenario.must("doctor").stdout).toMatch(/the tests need sbt,/);
});
