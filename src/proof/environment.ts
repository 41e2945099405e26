import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { foldersOf, within } from "../fs/entries.ts";

/**
 * Python runs this at start-up, once editable installs have put the user's own folders on its path. It moves them to
 * the copy, then hands over to any sitecustomize that it stands in front of.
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

interface Folders {
  /** The top of the user's checkout, and of its copy. */
  from: string;
  to: string;
  /** The project's root in the copy. */
  root: string;
  scratch: string;
}

/** The environment in which commands in the copy run the copy's code, and write nothing through its links. */
export function environmentFor(
  env: NodeJS.ProcessEnv,
  { from, to, root, scratch }: Folders,
): NodeJS.ProcessEnv {
  const moved = (folder: string) => {
    const inside = isAbsolute(folder) ? within(from, folder) : undefined;
    return inside !== undefined && existsSync(join(to, inside)) ? join(to, inside) : folder;
  };
  const own: NodeJS.ProcessEnv = {};
  for (const [name, value = ""] of Object.entries(env)) {
    // A git hook that runs the gate sets these, and they would lead git back to the user's repository.
    if (/^GIT_(?:DIR|WORK_TREE|INDEX_FILE)$/.test(name)) continue;
    own[name] = /(?:PATH|^PWD|^INIT_CWD)$/i.test(name)
      ? value.split(delimiter).map(moved).join(delimiter)
      : value;
  }
  const python = join(scratch, "python");
  mkdirSync(python);
  writeFileSync(join(python, "sitecustomize.py"), SITECUSTOMIZE);
  const workspace = [root, ...foldersOf(root)].find((folder) =>
    existsSync(join(folder, "Cargo.lock")),
  );
  return {
    ...own,
    SP_ORIGINAL: from,
    SP_COPY: to,
    PYTHONPATH: withPythonPath(own, [python]),
    PYTHONDONTWRITEBYTECODE: "1",
    // `uv run` and `pnpm run` would install again, through the links, for the copy's path.
    UV_NO_SYNC:
      existsSync(join(root, ".venv")) || existsSync(join(to, ".venv")) ? "1" : own.UV_NO_SYNC,
    pnpm_config_verify_deps_before_run: "false",
    // In a target folder shared with the user's checkout, Cargo would take a mutant's build for a current one.
    CARGO_TARGET_DIR: join(
      workspace && within(to, workspace) !== undefined ? workspace : root,
      "target",
    ),
  };
}

export function withPythonPath(env: NodeJS.ProcessEnv, folders: string[]): string {
  return [...folders, env.PYTHONPATH || []].flat().join(delimiter);
}
