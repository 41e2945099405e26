// A small project for each toolchain, with real dependencies. Its task adds a function `ship`, so
// the test does not load on the old code and only mutants can prove it. Where `ship` gives a wrong
// answer, the test runs the shell command in $HARM, as a mutant that deletes files might.

const SHIP_JS =
  "function ship(total) {\n  if (total >= 50) return 0;\n  return 5 + total / 10;\n}\n";
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const npm = {
  files: {
    ".gitignore": "node_modules\n",
    "package.json": json({ name: "shop", devDependencies: { jest: "29", ms: "2" } }),
    "test/ms.test.js": 'test("ms", () => expect(require("ms")("1s")).toBe(1000));\n',
  },
  install: "npm install --no-audit --no-fund",
  verify: "npx jest",
  borrowed: "node_modules/ms",
  source: { "src/ship.js": `exports.ship = ${SHIP_JS}` },
  test: (assertion) => ({
    "test/ship.test.js": `const { ship } = require("../src/ship.js");
test("ships", () => {
  if (ship(10) !== 6) require("child_process").execSync(process.env.HARM ?? "true");
  ${assertion}
});\n`,
  }),
  assertion: "expect([ship(10), ship(50)]).toEqual([6, 0]);",
};

const pnpm = {
  files: {
    ".gitignore": "node_modules\n",
    "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
    "package.json": json({ private: true, devDependencies: { vitest: "3", vite: "6" } }),
    "packages/core/package.json": json({ name: "core", type: "module", dependencies: { ms: "2" } }),
    "packages/app/package.json": json({
      name: "app",
      type: "module",
      scripts: { test: "vitest run" },
      dependencies: { core: "workspace:*" },
    }),
    "packages/core/src/day.js": 'import ms from "ms";\nexport const day = ms("1d");\n',
    "packages/app/day.test.js": `import { expect, test } from "vitest";
import { day } from "core/src/day.js";
test("day", () => expect(day).toBe(864e5));\n`,
  },
  install: "pnpm install",
  verify: "pnpm --filter app test",
  borrowed: "packages/core/node_modules/ms",
  source: { "packages/core/src/ship.js": `export ${SHIP_JS}` },
  test: (assertion) => ({
    "packages/app/ship.test.js": `import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import { ship } from "core/src/ship.js";
test("ships", () => {
  if (ship(10) !== 6) execSync(process.env.HARM ?? "true", { cwd: "../.." });
  ${assertion}
});\n`,
  }),
  assertion: npm.assertion,
};

const pytest = {
  files: {
    ".gitignore": ".venv\n__pycache__\n*.egg-info\nbuild\n.pytest_cache\n",
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
    "src/shop/__init__.py": "",
    "tests/test_shop.py": "import shop\n\ndef test_name():\n    assert shop.__name__ == 'shop'\n",
  },
  install: "python3 -m venv .venv && .venv/bin/pip install -q pytest -e .",
  verify: ".venv/bin/pytest",
  borrowed: ".venv/lib",
  source: {
    "src/shop/ship.py":
      "def ship(total):\n    if total >= 50:\n        return 0\n    return 5 + total / 10\n",
  },
  test: (assertion) => ({
    "tests/test_ship.py": `import os
from shop.ship import ship

def test_ships():
    if ship(10) != 6:
        os.system(os.environ.get("HARM", "true"))
    ${assertion}\n`,
  }),
  assertion: "assert [ship(10), ship(50)] == [6, 0]",
};

/** The tests run an installed copy, which `gate.build` installs again for each version. */
const pip = {
  ...pytest,
  install: "python3 -m venv .venv && .venv/bin/pip install -q -U pytest setuptools wheel .",
  build: ".venv/bin/pip install -q --no-build-isolation --no-index .",
};

const go = {
  files: {
    "go.mod": "module example.com/shop\n\ngo 1.21\n\nrequire github.com/google/uuid v1.6.0\n",
    "shop.go": 'package shop\n\nimport "github.com/google/uuid"\n\nvar None = uuid.Nil\n',
  },
  install: "go mod tidy",
  verify: "go test -count=1 -v ./...",
  source: {
    "ship.go": `package shop

func Ship(total int) int {
	if total >= 50 {
		return 0
	}
	return 5 + total/10
}\n`,
  },
  test: (assertion) => ({
    "ship_test.go": `package shop

import (
	"os"
	"os/exec"
	"testing"
)

func TestShips(t *testing.T) {
	if Ship(10) != 6 {
		exec.Command("sh", "-c", os.Getenv("HARM")).Run()
	}
	${assertion}
}\n`,
  }),
  assertion: 'if Ship(10) != 6 || Ship(50) != 0 {\n\t\tt.Errorf("got %d", Ship(10))\n\t}',
};

const cargo = {
  files: {
    ".gitignore": "target\n",
    "Cargo.toml":
      '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\nitoa = "1"\n',
    "src/lib.rs": "pub use itoa::Buffer;\n",
  },
  install: "cargo fetch",
  verify: "cargo test --tests",
  source: {
    "src/lib.rs": `pub use itoa::Buffer;

pub fn ship(total: i32) -> i32 {
    if total >= 50 {
        return 0;
    }
    5 + total / 10
}\n`,
  },
  test: (assertion) => ({
    "tests/ship.rs": `use shop::ship;

#[test]
fn ships() {
    if ship(10) != 6 {
        let _ = std::process::Command::new("sh").args(["-c", "eval \\"$HARM\\""]).status();
    }
    ${assertion}
}\n`,
  }),
  assertion: "assert_eq!([ship(10), ship(50)], [6, 0]);",
};

const maven = {
  files: {
    ".gitignore": "target\n",
    "pom.xml": `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>shop</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
  </properties>
  <dependencies><dependency>
    <groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>
  </dependency></dependencies>
</project>\n`,
    "src/test/java/ShopTest.java":
      "public class ShopTest {\n  @org.junit.Test public void starts() {}\n}\n",
  },
  install: "mvn -B -q test",
  verify: "mvn -B -o test",
  source: {
    "src/main/java/Ship.java": `public class Ship {
  static int ship(int total) {
    if (total >= 50) return 0;
    return 5 + total / 10;
  }
}\n`,
  },
  test: (assertion) => ({
    "src/test/java/ShipTest.java": `public class ShipTest {
  @org.junit.Test public void ships() throws Exception {
    if (Ship.ship(10) != 6) new ProcessBuilder("sh", "-c", "eval \\"$HARM\\"").start().waitFor();
    ${assertion}
  }
}\n`,
  }),
  assertion: "org.junit.Assert.assertEquals(6, Ship.ship(10) + Ship.ship(50));",
};

export const PROJECTS = { npm, pnpm, pytest, pip, go, cargo, maven };
