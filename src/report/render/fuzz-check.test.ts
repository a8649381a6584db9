import { expect, test } from "vitest";
import { findFault } from "../../../bench/fuzz/check.ts";

test("a placeholder that the input assembles is not an unresolved message", () => {
  const action = { type: "command", shell: "bash", command: 'x=all; rm -r "{{$x}}"' };
  expect(findFault({ action }, 0)).toBeUndefined();
});
