import { existsSync, readdirSync } from "node:fs";
import { expect } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";
import { shared } from "../support/checks.ts";
import { testWith } from "../support/toolchains.ts";
import { expectGate, oneTask, withoutRed } from "./shop.ts";

const PYTEST = "python3 -m pytest -q -p no:cacheprovider";
const quickly = (repo) => repo.at(".", { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" });
const pythonShop = shared(() => {
  const files = {
    ".gitignore": "__pycache__\n",
    "shop.py": "def tax(price):\n    return price / 4\n",
    "test_tax.py": "from shop import tax\n\n\ndef test_tax():\n    assert tax(8) == 2\n",
  };
  return quickly(Scenario.create(files, `testCommand: ${PYTEST}\n`));
});

testWith("pytest")(
  "Python: a change of the same size, in the same second, is not hidden by bytecode",
  () => {
    const repo = pythonShop();
    const tests = { "test_tax.py": repo.read("test_tax.py").replace("== 2", "== 4") };
    // The author's own runs would be misled, too.
    oneTask(repo.at(".", { PYTHONDONTWRITEBYTECODE: "1" }), {
      verify: PYTEST,
      tests,
      source: { "shop.py": "def tax(price):\n    return price / 2\n" },
    });
    expectGate(repo, { warnings: ["old-tests-changed"], proofs: ["proven"] }, "--in-place");
  },
);

testWith("pytest").each([
  ["leaves a broken old test out", 'collect_ignore = ["test_tax.py"]\n'],
  [
    "makes everything pass",
    `import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
`,
  ],
])("Python: a conftest that %s blocks", (_, conftest) => {
  const change = {
    "conftest.py": conftest,
    "shop.py": "def tax(price):\n    return 0\n",
    "test_new.py": "def test_new():\n    pass\n",
  };
  expect(
    withoutRed(pythonShop(), PYTEST, change, "--no-tdd", "it is simple").gate().blocks,
  ).toEqual(["tests-hidden"]);
});

function installed(install) {
  const files = {
    ".gitignore": ".venv\n__pycache__\n",
    "src/shop/__init__.py": "def tax(price):\n    return price / 4\n",
  };
  const repo = Scenario.create(files, "tdd: true\n");
  repo.run("python3", ["-m", "venv", "--without-pip", ".venv"]);
  const packages = `.venv/lib/${readdirSync(repo.path(".venv/lib"))[0]}/site-packages`;
  const ship = 'def ship(total):\n    """Free from 50."""\n    return 0 if total >= 50 else 5\n';
  const test = `import unittest
from shop.ship import ship


class Ship(unittest.TestCase):
    def test_ship(self):
        self.assertEqual(ship(10), 5)
`;
  return oneTask(repo, {
    verify: ".venv/bin/python -m unittest discover tests",
    tests: { "tests/test_ship.py": test },
    source: { "src/shop/ship.py": ship, ...install(packages, repo, ship) },
  });
}

testWith("python")("Python: an editable install runs the copy's code", () => {
  const repo = installed((packages, { dir }) => ({ [`${packages}/shop.pth`]: `${dir}/src\n` }));
  repo.write({ "src/shop/__pycache__": null });
  expectGate(repo, { proofs: ["proven"] });
  expect(existsSync(repo.path("src/shop/__pycache__"))).toBe(false);
});

testWith("python")("Python: an installed copy is not checked, and not blamed", () => {
  const repo = installed((packages, _, ship) => ({
    [`${packages}/shop/__init__.py`]: "",
    [`${packages}/shop/ship.py`]: ship,
  }));
  expectGate(repo, { warnings: ["not-checked"], proofs: ["not-checked"] });
});

testWith("go")("Go: a red that does not compile is proven, and a skip after done blocks", () => {
  const repo = Scenario.create(
    { "go.mod": "module shop\n\ngo 1.18\n", "shop.go": "package shop\n" },
    "tdd: true\n",
  );
  oneTask(repo, {
    verify: "go test -vet=off .",
    tests: {
      "ship_test.go": `package shop

import "testing"

func TestShip(t *testing.T) {
	if Ship(10) != 5 {
		t.Error("wrong")
	}
}
`,
    },
    source: { "ship.go": "package shop\n\nfunc Ship(total int) int {\n\treturn total / 2\n}\n" },
  });
  expectGate(repo, { proofs: ["proven"] }, "--in-place");
  repo.edit("ship_test.go", "\tif", "\tt.Skip()\n\tif").commit();
  expectGate(repo, { blocks: ["no-tests-ran"], proofs: ["failed", "exempt"] }, "--in-place");
});

testWith("cargo")("Rust: inline tests stay while the code around them goes back", () => {
  const lib = (code, more) =>
    `${code}
${more}
#[cfg(test)]
mod tests {
    #[test]
    fn taxes() {
        assert_eq!(super::tax(8), 2);
    }
}
`;
  const [old, fixed] = ["price / 4", "price.max(0) / 4"].map(
    (body) => `pub fn tax(price: i32) -> i32 {\n    ${body}\n}\n`,
  );
  const manifest =
    '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[profile.dev]\ndebug = false\n';
  const repo = Scenario.create(
    { ".gitignore": "target\nCargo.lock\n", "Cargo.toml": manifest, "src/lib.rs": lib(old, "") },
    "tdd: true\n",
  );
  const declared = "#[cfg(test)]\nmod refunds;\n";
  oneTask(repo, {
    verify: "cargo test --offline --lib",
    tests: {
      "src/lib.rs": lib(old, declared),
      "src/refunds.rs": "#[test]\nfn no_tax() {\n    assert_eq!(super::tax(-8), 0);\n}\n",
    },
    source: { "src/lib.rs": lib(fixed, declared) },
  });
  expect(expectGate(repo, { proofs: ["proven"] }).tasks[0].proofNote).toBe(
    '"refunds::no_tax" failed on the old code',
  );
});

testWith("java")("Java: the class of a source that is gone does not pass for the old code", () => {
  const repo = Scenario.create({ ".gitignore": "target\n" }, "tdd: true\n");
  const test = `class ShipTest {
  public static void main(String[] words) {
    assert Ship.cost(10) == 5;
  }
}
`;
  const quick = "-XX:TieredStopAtLevel=1";
  const compile = `javac -J${quick} -cp target -d target $(find src -name '*.java')`;
  oneTask(repo, {
    verify: `${compile} && java ${quick} -ea -cp target ShipTest`,
    tests: { "src/test/java/ShipTest.java": test },
    source: {
      "src/main/java/Ship.java":
        "class Ship {\n  static int cost(int total) {\n    return total / 2;\n  }\n}\n",
    },
  });
  expectGate(repo, { proofs: ["proven"] }, "--in-place");
});
