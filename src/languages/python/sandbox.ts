// What it takes to run a Python project in a copy of its checkout.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import type { SandboxRules } from "../language.ts";

/**
 * Python runs this at start-up, after editable installs have put the user's own folders on its
 * path. It points them at the copy, and then runs any other sitecustomize that it shadows.
 */
const SITECUSTOMIZE = `import os, sys

def _moved(path):
    old, new = os.environ["SP_ORIGINAL"], os.environ["SP_COPY"]
    real = os.path.realpath(path)
    if not (real + os.sep).startswith(old + os.sep):
        return path
    twin = new + real[len(old):]
    return path if os.path.realpath(twin) == real else twin

_here = os.path.dirname(__file__)
sys.path[:] = [_moved(path) if path else path for path in sys.path if path != _here]
for _name, _finder in list(sys.modules.items()):
    if _name.startswith("__editable__"):
        _mapping = getattr(_finder, "MAPPING", {})
        _mapping.update({package: _moved(path) for package, path in _mapping.items()})
_this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = _this
`;

/** A script's first line, or the second where a shell has to start a path that is too long. */
const INTERPRETER =
  /^(#!\/bin\/sh\n'''exec' ["']?|#!)\/(?!usr\/bin\/)[^\n"']*?\/bin\/(python|pypy)/;

function prependPath(env: NodeJS.ProcessEnv, folders: string[]): string {
  return [...folders, env.PYTHONPATH || []].flat().join(delimiter);
}

/** The folder from which a file is imported: `src`, or the parent of its outermost package. */
function importRoot(root: string, path: string): string {
  const names = path.split("/").slice(0, -1);
  const folders = names.map((_, index) => names.slice(0, index + 1).join("/"));
  const src = folders.findLast((folder) => basename(folder) === "src");
  const outermost = folders.find((folder) => existsSync(join(root, folder, "__init__.py")));
  return join(root, src ?? (outermost ? join(outermost, "..") : names.join("/")));
}

/** A virtual environment's scripts, such as `pip`, name its interpreter by its full path. */
function fixScripts(copy: string): void {
  const bin = join(copy, "bin");
  const entries = existsSync(bin) ? readdirSync(bin, { withFileTypes: true }) : [];
  for (const file of entries.filter((entry) => entry.isFile()).map(({ name }) => join(bin, name))) {
    const text = readFileSync(file, "latin1");
    const path = Buffer.from(copy).toString("latin1");
    const fixed =
      basename(file) === "activate"
        ? text.replace(/(?<=VIRTUAL_ENV=["']?)\/[^"'\n]*/g, () => path)
        : text.replace(INTERPRETER, (_, before, name) => `${before}${path}/bin/${name}`);
    if (fixed !== text) writeFileSync(file, fixed, "latin1");
  }
}

export const sandbox: SandboxRules = {
  caches: /^(?:__pycache__|\.(?:(?:pytest|mypy|ruff)_cache|hypothesis|tox|nox))$/,
  installedKind: (folder) =>
    ["pyvenv.cfg", "conda-meta"].some((name) => existsSync(join(folder, name)))
      ? "environment"
      : undefined,
  relocation: { isPossible: (folder) => existsSync(join(folder, "pyvenv.cfg")), fix: fixScripts },
  environment(env, { from, to, root, scratch }) {
    const startUp = join(scratch, "python");
    mkdirSync(startUp, { recursive: true });
    writeFileSync(join(startUp, "sitecustomize.py"), SITECUSTOMIZE);
    const hasVenv = [root, to].some((folder) => existsSync(join(folder, ".venv")));
    return {
      SP_ORIGINAL: from,
      SP_COPY: to,
      PYTHONPATH: prependPath(env, [startUp]),
      PYTHONDONTWRITEBYTECODE: "1",
      // `uv run` would notice the new path and install again, into the user's own environment.
      ...(hasVenv && { UV_NO_SYNC: "1" }),
    };
  },
  // pytest's own tracebacks parse the source again for each failure, which can take most of a run.
  forMutants: ({ PYTEST_ADDOPTS = "" }) => ({ PYTEST_ADDOPTS: `${PYTEST_ADDOPTS} --tb=native` }),
  preferSource: (env, root, paths) => ({
    PYTHONPATH: prependPath(env, [...new Set(paths.map((path) => importRoot(root, path)))]),
  }),
};
