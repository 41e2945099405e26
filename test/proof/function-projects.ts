// The same change in each language. `ship`, `double`, `isFree` and `add` are tested, though no test
// enters `ship`'s branch for a refund. A test calls `label` and ignores its result. None calls
// `vat`.

const JS = `export function ship(total) {
  if (total < 0) {
    return -1;
  }
  return total >= 50 ? 0 : 5;
}
export const double = (prices) => prices.map((price) => price * 2);
export function isFree(total) {
  return ship(total) === 0;
}
export function add(cart, item) {
  cart.items.push(item);
}
export function label(name) {
  return name.toUpperCase();
}
export function vat(price) {
  return price / 5;
}
`;
const JS_TESTS = `
describe("shop", () => {
  it("ships", () => assert.equal(shop.ship(10), 5));
  it("doubles", async () => {
    await null;
    assert.equal(shop.double([2])[0], 4);
  });
  it("is free", () => assert.equal(shop.isFree(50), true));
  it("adds", () => {
    const cart = { items: [] };
    shop.add(cart, "pen");
    assert.equal(cart.items.length, 1);
  });
  it("labels", () => void shop.label("pen"));
});
`;
export const javascript = (runner, verify) => ({
  base: { "package.json": '{ "type": "module" }\n', ".gitignore": "node_modules\n" },
  verify,
  source: { "src/shop.js": JS },
  tests: {
    "test/shop.test.js": `import assert from "node:assert";
import { describe, it } from "${runner}";
import * as shop from "../src/shop.js";
${JS_TESTS}`,
  },
});

export const python = (verify) => ({
  base: { ".gitignore": "__pycache__\n" },
  verify,
  source: {
    "shop.py": `"""The shop."""
from __future__ import annotations


def ship(total):
    """Free from 50."""
    if total < 0:
        return -1
    return 0 if total >= 50 else 5


def double(prices):
    for price in prices:
        yield price * 2


def isFree(total): return ship(total) == 0


class Cart(list):
    def add(self, item):
        self.append(item)


def label(name):
    return name.upper()


def vat(price):
    return price / 5
`,
  },
  tests: {
    "test_shop.py": `import unittest
import shop


class Shop(unittest.TestCase):
    def test_ship(self):
        self.assertEqual(shop.ship(10), 5)

    def test_double(self):
        self.assertEqual(list(shop.double([2])), [4])

    def test_free(self):
        self.assertTrue(shop.isFree(50))

    def test_add(self):
        cart = shop.Cart()
        cart.add("pen")
        self.assertEqual(len(cart), 1)

    def test_label(self):
        shop.label("pen")
`,
  },
});

export const go = {
  base: { "go.mod": "module shop\n\ngo 1.20\n" },
  verify: "go test ./...",
  source: {
    "shop.go": `package shop

import "strings"

func ship(total int) int {
	if total < 0 {
		return -1
	}
	return 5 - 5*(total/50)
}

func double(price int) (twice int) { return price * 2 }

func isFree(total int) bool {
	free := false
	if ship(total) == 0 {
		free = true
	}
	return free
}

type Cart struct{ items []string }

func (cart *Cart) add(item string) {
	cart.items = append(cart.items, item)
}

func label(name string) string {
	return strings.ToUpper(name)
}

func vat(price int) int {
	return price / 5
}
`,
  },
  tests: {
    "shop_test.go": `package shop

import "testing"

func check(t *testing.T, isRight bool) {
	if !isRight {
		t.Error("wrong")
	}
}

func TestShip(t *testing.T) { check(t, ship(10) == 5) }
func TestDouble(t *testing.T) { t.Run("three", func(t *testing.T) { check(t, double(3) == 6) }) }
func TestFree(t *testing.T) { check(t, isFree(50)) }
func TestAdd(t *testing.T) { cart := Cart{}; cart.add("pen"); check(t, len(cart.items) == 1) }
func TestLabel(t *testing.T) { label("pen") }
`,
  },
};

export const rust = {
  base: {
    "Cargo.toml":
      '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = ' +
      "false\ntest = false\n",
    ".gitignore": "target\nCargo.lock\n",
    "src/lib.rs": "#![deny(warnings)]\n",
  },
  verify: "cargo test --offline",
  source: {
    "src/lib.rs": `#![deny(warnings)]
pub fn ship(total: i32) -> i32 {
    if total < 0 {
        return -1;
    }
    5 - 5 * (total / 50)
}
pub fn double(price: i32) -> i32 { price * 2 }
#[allow(non_snake_case)]
pub fn isFree(total: i32) -> bool {
    ship(total) == 0
}
pub struct Cart { pub items: Vec<String> }
impl Cart {
    pub fn add(&mut self, item: &str) {
        self.items.push(item.to_string());
    }
}
pub fn label(name: &str) -> String {
    name.to_uppercase()
}
pub fn vat(price: i32) -> i32 {
    price / 5
}
`,
  },
  tests: {
    "tests/shop.rs": `use shop::*;
#[test] fn ships() { assert_eq!(ship(10), 5); }
#[test] fn doubles() { assert_eq!(double(3), 6); }
#[test] fn is_free() { assert!(isFree(50)); }
#[test] fn adds() {
    let mut cart = Cart { items: vec![] }; cart.add("pen"); assert_eq!(cart.items.len(), 1);
}
#[test] fn labels() { label("pen"); }
`,
  },
};

/** With no test framework, no test has a name, and the mutants run as plain edits. */
export const java = {
  base: { ".gitignore": "target\n" },
  verify:
    "javac -J-XX:TieredStopAtLevel=1 -d target $(find src -name '*.java') && java -ea -cp " +
    "target ShopTest",
  source: {
    "src/main/java/Shop.java": `class Shop {
  static int ship(int total) {
    if (total < 0)
      return -1;
    return total >= 50 ? 0 : 5;
  }
  static String label(String name) {
    return name.toUpperCase();
  }
  static int vat(int price) {
    return price / 5;
  }
}
`,
  },
  tests: {
    "src/test/java/ShopTest.java": `class ShopTest {
  public static void main(String[] words) {
    Shop.label("pen");
    assert Shop.ship(10) == 5;
  }
}
`,
  },
};
