import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { listSnapshots, pruneStore } from "./store.ts";
import { TestWorkspace } from "./test-workspace.ts";

vi.setConfig({ testTimeout: 60_000 });
afterEach(() => vi.restoreAllMocks());

const FILES = { "d/a": "old a", "d/b": "old b", "d/c": "old c" };

/** Runs `script` in a process that gets SIGKILL at its `killAtRename`th rename. Resolves with the signal. */
async function runChild(script, killAtRename = 0) {
  const prelude = `import fs from "node:fs";
    import { restoreSnapshot } from "${new URL("restore.ts", import.meta.url)}";
    import { takeSnapshot } from "${new URL("take-snapshot.ts", import.meta.url)}";
    const { renameSync } = fs; let count = 0;
    fs.renameSync = (...args) => ++count === ${killAtRename} ? process.kill(process.pid, "SIGKILL") : renameSync(...args);`;
  const [code, signal] = await once(
    spawn(process.execPath, ["--input-type=module", "-e", prelude + script], { stdio: "inherit" }),
    "exit",
  );
  return signal ?? code;
}

function createUndoScript({ storeDirectory }) {
  return `await restoreSnapshot(...${JSON.stringify([storeDirectory, listSnapshots(storeDirectory)[0]])})`;
}

async function createChangedWorkspace() {
  const workspace = new TestWorkspace(FILES);
  const before = workspace.readTree();
  await workspace.snapshotCommand("rm -r d");
  workspace.runShell("rm -r d; mkdir d; echo later > d/c; echo unrecorded > d/e");
  before.d[1].e = workspace.readTree().d[1].e;
  return { workspace, expected: before, [Symbol.dispose]: () => workspace[Symbol.dispose]() };
}

test("a snapshot that is killed is absent, and its partial directory is pruned", async () => {
  using workspace = new TestWorkspace(FILES);
  const { request } = (await workspace.assessCommand("rm -r d")).plan;
  const label = { id: "killed", workspace: workspace.path, description: "" };
  expect(await runChild(`await takeSnapshot(...${JSON.stringify([request, label])})`, 1)).toBe("SIGKILL");
  expect(listSnapshots(workspace.storeDirectory)).toEqual([]);
  await workspace.snapshotCommand("rm -r d");
  pruneStore(workspace.storeDirectory);
  expect(fs.readdirSync(workspace.storeDirectory)).toEqual([listSnapshots(workspace.storeDirectory)[0].id]);
});

test("a second undo completes a killed one, and a third reverses both", async () => {
  using fixture = await createChangedWorkspace();
  const { workspace, expected } = fixture;
  const changed = workspace.readTree();
  expect(await runChild(createUndoScript(workspace), 3)).toBe("SIGKILL");
  await workspace.undoNewest();
  expect(workspace.readTree()).toEqual(expected);
  await workspace.undoNewest();
  expect(workspace.readTree()).toEqual(changed);
});

test("two undos at once restore once, and keep what they replaced", async () => {
  using fixture = await createChangedWorkspace();
  const { workspace, expected } = fixture;
  const script = createUndoScript(workspace);
  expect(await Promise.all([runChild(script), runChild(script)])).toEqual([0, 0]);
  expect(workspace.readTree()).toEqual(expected);
  await workspace.undoNewest();
  expect(workspace.runShell("cat d/c")).toBe("later\n");
});

test.each([1, 2, 3, 4, 5, 6, 7])("a failure of write %i of an undo loses nothing", async (failingCall) => {
  using fixture = await createChangedWorkspace();
  const { workspace, expected } = fixture;
  const { writeFileSync } = fs;
  let callCount = 0;
  vi.spyOn(fs, "writeFileSync").mockImplementation((...args) => {
    if (++callCount === failingCall) throw new Error("ENOSPC");
    writeFileSync(...args);
  });
  await expect(workspace.undoNewest()).rejects.toThrow("ENOSPC");
  await workspace.undoNewest();
  expect(workspace.readTree()).toEqual(expected);
  await workspace.undoNewest();
  expect(workspace.runShell("cat d/c")).toBe("later\n");
});

test("a link that has appeared is replaced if its path is recorded, and otherwise stops the undo", async () => {
  using workspace = new TestWorkspace({ ...FILES, "other/a": "other" });
  await workspace.snapshotCommand("rm -r d");
  const [{ id }] = listSnapshots(workspace.storeDirectory);
  await workspace.snapshotCommand("rm d/a");
  workspace.runShell("rm -r d; ln -s other d");
  await expect(workspace.undoNewest()).rejects.toMatchObject({ phrase: { key: "undo:blocked" } });
  fs.rmSync(listSnapshots(workspace.storeDirectory).find((snapshot) => snapshot.id !== id).directory, {
    recursive: true,
  });
  await workspace.undoNewest();
  expect(workspace.runShell("cat d/a other/*")).toBe("old aother");
});

test("a truncated snapshot changes nothing", async () => {
  using workspace = new TestWorkspace(FILES);
  await workspace.snapshotCommand("rm -r d");
  workspace.runShell("rm -r d");
  fs.truncateSync(join(listSnapshots(workspace.storeDirectory)[0].directory, "data"), 7);
  await expect(workspace.undoNewest()).rejects.toThrow("is truncated");
  expect(workspace.readTree()).toEqual({});
});

test("the oldest snapshots go above the store's limit, and all go after seven days", async () => {
  using workspace = new TestWorkspace(FILES);
  for (const name of ["a", "b", "c"]) await workspace.snapshotCommand(`rm d/${name}`);
  const listDescriptions = () => listSnapshots(workspace.storeDirectory).map(({ description }) => description);
  pruneStore(workspace.storeDirectory, 10, Date.now() + 6.9 * 86_400_000);
  expect(listDescriptions()).toEqual(["rm d/c", "rm d/b"]);
  pruneStore(workspace.storeDirectory, 10, Date.now() + 7.1 * 86_400_000);
  expect(listDescriptions()).toEqual([]);
});
