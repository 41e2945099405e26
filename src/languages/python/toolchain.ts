import { parse } from "smol-toml";
import type { ProjectFiles, SetupStep, Toolchain } from "../toolchain.ts";

/** The usual names of the extras, groups and requirements files that tests need. */
const TEST_GROUPS = ["test", "tests", "testing", "dev"];
const TEST_REQUIREMENTS = TEST_GROUPS.flatMap((group) => [
  ...[`requirements-${group}.txt`, `requirements_${group}.txt`, `${group}-requirements.txt`],
  ...[`requirements/${group}.txt`, `${group}/requirements.txt`],
]);
const SETTINGS = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "Pipfile"];
const LOCKFILES = ["uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock"];

/** The tool that manages the project's environment, and its command that installs everything. */
const INSTALLS: Record<string, string> = {
  uv: "uv sync --locked --all-extras --all-groups",
  poetry: "poetry install --all-extras",
  pdm: "pdm install --group :all",
  pipenv: "pipenv sync --dev",
};

function managerOf({ nearest }: ProjectFiles): string | undefined {
  return nearest(...LOCKFILES)
    ?.name.replace(".lock", "")
    .replace("Pipfile", "pipenv");
}

function testCommand(project: ProjectFiles): string | undefined {
  const { has, read, find } = project;
  const manager = managerOf(project);
  const interpreter = process.platform === "win32" ? "python" : "python3";
  const settings = [...SETTINGS, "requirements.txt", ...TEST_REQUIREMENTS].map(read).join("\n");
  if (has("manage.py") && !settings.includes("pytest")) {
    return `${manager ? `${manager} run python` : interpreter} manage.py test`;
  }
  if (manager) return `${manager} run pytest`;
  const isPython =
    has(...SETTINGS, "manage.py") || find(/^(?:tests?\/)?test_[^/]*\.py$/).length > 0;
  return isPython ? `${interpreter} -m pytest` : undefined;
}

const setupPython = {
  name: "actions/setup-python",
  commit: "5fda3b95a4ea91299a34e894583c3862153e4b97",
  version: "v7.0.0",
};

function setupSteps(project: ProjectFiles, suite: string): SetupStep[] {
  const version = project.nearest(".python-version");
  const deployed = /\d+\.\d+/.exec(project.read("runtime.txt"))?.[0];
  const inputs = version
    ? { "python-version-file": version.path }
    : { "python-version": deployed ?? "3.x" };
  const manager = managerOf(project);
  const commands = manager
    ? [`pipx install ${manager}`, managedInstall(project, manager)]
    : pipCommands(project, suite);
  // With this storage, Django cannot render a page until the static files have been collected.
  const settings = project.has("manage.py") ? project.find(/settings(?:\/\w+)?\.py$/) : [];
  if (settings.some((path) => project.read(path).includes("ManifestStaticFilesStorage"))) {
    commands.push(`${manager ? `${manager} run ` : ""}python manage.py collectstatic --noinput`);
  }
  const install = commands.length > 0 ? [{ commands, folder: project.folder }] : [];
  return [{ action: setupPython, inputs }, ...install];
}

function managedInstall({ read }: ProjectFiles, manager: string): string {
  const pyproject = read("pyproject.toml");
  if (manager !== "uv" || !/^conflicts\s*=/m.test(pyproject)) return INSTALLS[manager] ?? "";
  // Some groups or extras cannot be installed together.
  const groups = testGroupsIn(keysOf(pyproject, "dependency-groups"));
  return ["uv sync --locked", ...groups.map((name) => `--group ${name}`)].join(" ");
}

const testGroupsIn = (keys: string[]) => TEST_GROUPS.filter((name) => keys.includes(name));

/** The keys of a TOML table. An invalid file has none: pip will say what is wrong with it. */
function keysOf(toml: string, ...table: string[]): string[] {
  try {
    const at = (value: unknown, key: string) => (value as Record<string, unknown>)[key] ?? {};
    return Object.keys(table.reduce(at, parse(toml)) as object);
  } catch {
    return [];
  }
}

function pipCommands({ has, read }: ProjectFiles, suite: string): string[] {
  const pyproject = read("pyproject.toml");
  const setup = /extras_require[\s\S]*/.exec(read("setup.py") + read("setup.cfg"))?.[0] ?? "";
  const extras = testGroupsIn([
    ...keysOf(pyproject, "project", "optional-dependencies"),
    ...(setup.match(/\w+(?=["']?\s*[:=]\s)/g) ?? []),
  ]);
  const groups = testGroupsIn(keysOf(pyproject, "dependency-groups"));
  const isPackage = has("setup.py") || /^\[(?:project|build-system)]/m.test(pyproject);
  const wanted = [
    ...["requirements.txt", ...TEST_REQUIREMENTS].flatMap((name) =>
      has(name) ? `-r ${name}` : [],
    ),
    // Editable, so that the tests see the files that the gate swaps.
    ...(isPackage ? [`--editable ${extras.length > 0 ? `".[${extras.join(",")}]"` : "."}`] : []),
    ...groups.map((name) => `--group ${name}`),
    ...(/\b(pytest|tox|nox)\b/.exec(suite)?.slice(1) ?? []),
  ];
  // Only a recent pip knows --group.
  const upgrade = groups.length > 0 ? ["python -m pip install --upgrade pip"] : [];
  return wanted.length > 0 ? [...upgrade, `python -m pip install ${wanted.join(" ")}`] : [];
}

const IN_ENVIRONMENT = String.raw`(?:(?:uv|poetry|pdm|pipenv) run |uvx )(?:\S+ )*?`;
const PYTHON = String.raw`(?:python[\d.]*|coverage run)(?: -\S+)*? (?:-\w*m )?`;
const RUNNERS = String.raw`(?:py\.?test|unittest|tox|nox|\S*manage\.py test|\S*runtests\.py)`;

export const python: Toolchain = {
  name: "Python",
  // Loose scripts with their tests are a project too.
  manifest: new RegExp(
    String.raw`^(?:pyproject\.toml|(?:setup|manage)\.py|(?:tox|pytest)\.ini|requirements\.txt|` +
      String.raw`(?:uv|poetry)\.lock|Pipfile|tests?/test_.*\.py|test_.*\.py)$`,
  ),
  programs: /^(?:python[\d.]*|pytest|tox|nox|uvx?|poetry|pdm|pipenv|hatch|coverage)$/,
  runsTests: new RegExp(
    `^(?:${IN_ENVIRONMENT})?(?:${PYTHON})*${RUNNERS}(?= |$)(?!.* (?:lint|docs|typ|mypy|style))` +
      "|^hatch (?:run \\S*)?test",
  ),
  testFiles: /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$/,
  setUpBy: /setup-(?:python|uv|pdm|miniconda|micromamba|pixi)|\bpip[3x]? install|\buv sync/,
  actions: [setupPython],
  testCommand,
  installsFirst: /\b(?:tox|nox|hatch)\b/,
  fromCi: (ci) => ci.replace(/(?:python3? -m )?coverage run(?: -(?!m )\S+)*/, "python"),
  testFilesCommand: (_, suite) =>
    /^(?:\w+ run )?(?:python3? -m )?pytest(?: -[qvx]+)*$/.test(suite)
      ? `${suite} {files}`
      : undefined,
  setupSteps,
};
