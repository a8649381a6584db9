import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getStoreDirectory, lockStore } from "../../src/snapshots/store.ts";
import { writeSnapshot } from "../../src/snapshots/write-snapshot.ts";
import { createCliFixture } from "./preflight.ts";

async function createDeletedFile(locale) {
  const fixture = createCliFixture();
  const { home } = fixture;
  const path = join(home, "notes", "a\x1b[2J.txt");
  fs.mkdirSync(join(home, "notes"));
  fs.writeFileSync(path, "draft");
  using _lock = await lockStore(getStoreDirectory(home));
  const label = { id: "aaaa1111", workspace: home, description: "rm", locale };
  await writeSnapshot(getStoreDirectory(home), label, { paths: [{ path }], repositories: [] }, { git: undefined });
  fs.rmSync(join(home, "notes"), { recursive: true });
  return { ...fixture, path };
}

test("undo uses the setting's language, else the report's, and escapes names", async () => {
  const { home, path, preflight } = await createDeletedFile("de");
  fs.symlinkSync(".", join(home, "notes"));
  expect(preflight(["undo", "--yes"]).stderr).toContain("notes ist jetzt ein Link oder eine Datei");
  fs.rmSync(join(home, "notes"));
  expect(preflight(["undo", "--yes"]).stdout).toMatch(
    /vor: rm\n {2}wiederherstellen {2}notes\/a\\u\{1B\}\[2J\.txt\nWiederhergestellt\./,
  );
  expect(fs.readFileSync(path, "utf8")).toBe("draft");
  expect(preflight(["undo", "bbbb"]).stderr).toContain('es gibt keinen Snapshot mit der ID "bbbb"');
  fs.writeFileSync(join(home, "preflight.toml"), 'locale = "es"\n');
  expect(preflight(["undo", "--purge", "--yes"]).stdout).toBe("Se han eliminado 2 instantáneas.\n");
});

test("undo uses the system's language for a snapshot that records none", async () => {
  const { preflight } = await createDeletedFile(undefined);
  expect(preflight(["undo", "--dry-run"], "", { LANG: "ja_JP.UTF-8" }).stdout).toContain("  復元  notes/");
});
