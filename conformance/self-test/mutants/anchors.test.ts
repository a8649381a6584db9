import { expect, test } from "vitest";
import { applyMutantEdit } from "./build.ts";
import { MUTANTS } from "./index.ts";

test.each(MUTANTS)("the anchor occurs exactly once: $fault", ({ edit }) => {
  expect(() => applyMutantEdit(edit)).not.toThrow();
});
