import { spawn } from "node:child_process";
import { once } from "node:events";
import { lstatSync, mkdtempDisposableSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acquireLock, acquireWriteLock, tryAcquireLock } from "./file-lock.ts";
import { writeAtomically } from "./write-atomically.ts";

const createDirectory = () => mkdtempDisposableSync(join(tmpdir(), "lock-"));

function spawnScript(script: string, path: string) {
  const imports = `import fs from "node:fs"; import * as locks from "${new URL("file-lock.ts", import.meta.url)}";`;
  const args = ["--input-type=module", "-e", `${imports} const path = process.argv[1]; ${script}`, path];
  return spawn(process.execPath, args, { stdio: ["pipe", "pipe", "inherit"] });
}

test("concurrent processes lose no update and leave no lock file", async () => {
  using directory = createDirectory();
  const path = join(directory.path, "counter");
  writeFileSync(path, "0");
  const script = `await Promise.all([0, 1].map(async () => {
    for (let index = 0; index < 50; index++) {
      await new Promise((resolve) => setTimeout(resolve, 1));
      using _lock = await locks.acquireWriteLock(path);
      const count = Number(await fs.promises.readFile(path, "utf8"));
      await fs.promises.writeFile(path, String(count + 1));
    }
  }));`;
  await Promise.all([0, 1, 2].map(() => once(spawnScript(script, path), "exit")));
  expect(readFileSync(path, "utf8")).toBe("300");
  expect(readdirSync(directory.path)).toEqual(["counter"]);
});

test("a lock times out while its holder lives, and is free after SIGKILL", async () => {
  using directory = createDirectory();
  const path = join(directory.path, "lock");
  const holder = spawnScript(
    "globalThis.lock = locks.tryAcquireLock(path); console.log(); process.stdin.resume()",
    path,
  );
  await once(holder.stdout, "data");
  await expect(acquireLock(path, 10)).rejects.toThrow(`Timed out after 10 ms waiting for the lock ${path}`);
  holder.kill("SIGKILL");
  await once(holder, "exit");
  using lock = tryAcquireLock(path);
  expect(lock).toBeDefined();
});

test("a dangling symlink shares its target's lock, and is written through", async () => {
  using directory = createDirectory();
  const [link, target] = [join(directory.path, "link"), join(directory.path, "target")];
  symlinkSync("target", link);
  using _lock = await acquireWriteLock(link);
  expect(tryAcquireLock(`${target}.preflight-lock`)).toBeUndefined();
  writeAtomically(link, "text");
  expect([lstatSync(link).isSymbolicLink(), readFileSync(target, "utf8")]).toEqual([true, "text"]);
});
