import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { PREFLIGHT } from "../../package-files.ts";
import { REQUIREMENTS } from "../../scenario/requirements.ts";
import { buildSecondImplementation } from "./build.ts";

const directory = mkdtempSync(join(tmpdir(), "preflight-second-"));
afterAll(() => rmSync(directory, { recursive: true }));
const { codex, sources } = await buildSecondImplementation(directory);

test("the second implementation shares no code with the gate or the suite", () => {
  const projectSources = sources.filter((file) => !file.includes("node_modules/"));
  expect(projectSources).toContain("conformance/self-test/second-implementation/bridge.ts");
  expect(projectSources.filter((file) => !file.startsWith("conformance/self-test/second-implementation/"))).toEqual([]);
});

test("the inbox serves it too", async () => {
  const args = [PREFLIGHT, "conform", "--codex", codex, "--profile", "inbox"];
  expect((await promisify(execFile)(process.execPath, args)).stdout).toContain("4 passed, 0 failed");
});

test("it passes the whole reviewer profile", { timeout: 600_000 }, async () => {
  const results = join(directory, "results.json");
  const args = [PREFLIGHT, "conform", "--codex", codex, "--profile", "reviewer", "--json", results];
  const { error, stdout } = await new Promise((resolve) =>
    execFile(process.execPath, args, (error, stdout) => resolve({ error, stdout })),
  );
  expect(error, stdout).toBeNull();
  const expected = REQUIREMENTS.filter(({ profile }) => profile === "reviewer").map(({ id }) => ({
    id,
    status: "pass",
  }));
  expect(JSON.parse(readFileSync(results, "utf8"))).toMatchObject({ not_run: 0, requirements: expected });
});
