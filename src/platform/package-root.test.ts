import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "./package-root.ts";

test("packageRoot is the package's directory when imported from source", () => {
  expect(JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).name).toBe("codex-preflight");
});
