import { cpSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaNode } from "execa";
import { expect, test } from "vitest";
import { createCliFixture } from "./cli/preflight.ts";

function copyPackage() {
  const { home } = createCliFixture();
  for (const path of ["dist/preflight.cjs", "dist/command-explain.cjs", "dist/chunks", "locales"])
    cpSync(path, join(home, path), { recursive: true, filter: (source) => !source.includes(".cache") });
  const explain = async () =>
    (await execaNode(join(home, "dist/preflight.cjs"), ["explain", "--no-probe", "--", "ls"])).stdout;
  return { home, explain };
}

test("a damaged code cache is replaced, and never run", async () => {
  const { home, explain } = copyPackage();
  const expected = await explain();
  const [cachePath] = globSync(join(home, "dist/*.cache"));
  const intact = readFileSync(cachePath);
  for (const damaged of [
    Buffer.from(intact).fill(0xa5, 200, intact.length - 200),
    Buffer.from(intact).fill(~intact[200], 200, 201),
    intact.subarray(0, 3),
    intact.subarray(0, -1000),
  ]) {
    writeFileSync(cachePath, damaged);
    expect(await explain()).toBe(expected);
    expect(readFileSync(cachePath).equals(damaged)).toBe(false);
  }
});

test("the code cache of an older bundle of the same length is not run", async () => {
  const { home, explain } = copyPackage();
  const bundlePath = join(home, "dist/command-explain.cjs");
  for (const version of ["old", "new"]) {
    writeFileSync(bundlePath, `module.exports = { run: async () => console.log("${version}") };`);
    expect(await explain()).toBe(version);
  }
});

test("a command loads the chunk of its own program's table alone", async () => {
  const { home, explain } = copyPackage();
  await explain();
  const listEntryChunks = (pattern: string) =>
    globSync(pattern, { cwd: join(home, "dist/chunks") })
      .map((name) => name.split("-")[0])
      .filter((name) => name !== "chunk");
  expect(listEntryChunks("*.cjs")).toEqual(expect.arrayContaining(["git", "analysePowerShell", "selectPluralForm"]));
  expect(listEntryChunks("*.cache")).toEqual(["listingPrograms"]);
});
