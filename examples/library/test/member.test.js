import assert from "node:assert/strict";
import { test } from "node:test";
import { mayBorrow } from "../src/member.js";

test("a member may hold five books", () => {
  assert.equal(mayBorrow(4), true);
  assert.equal(mayBorrow(5), false);
});
