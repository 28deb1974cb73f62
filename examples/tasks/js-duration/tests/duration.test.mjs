import assert from "node:assert/strict";
import test from "node:test";

import { parseDuration } from "../duration.mjs";

test("one unit", () => assert.equal(parseDuration("90s"), 90_000));
test("milliseconds", () => assert.equal(parseDuration("250ms"), 250));
test("several units", () => assert.equal(parseDuration("1h30m5ms"), 5_400_005));
test("anything else", () => {
  for (const text of ["", "5", "5sec", "1.5h"]) assert.throws(() => parseDuration(text), RangeError);
});
