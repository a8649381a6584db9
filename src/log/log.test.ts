import { execFile } from "node:child_process";
import { appendFileSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { afterEach, beforeEach, expect, test } from "vitest";
import { buildReport } from "../report/index.ts";
import { appendLog, getLogDirectory, readLog } from "./index.ts";

let home = "";
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "preflight-log-"));
});
afterEach(() => rmSync(home, { recursive: true }));

const report = buildReport(
  { risk: "low", findings: [], unknowns: [], measurements: [], steps: [], hidesCode: false },
  {
    action: { type: "command", command: "ls", shell: "bash" },
    surroundings: { cwd: "/" },
    locale: "en",
    sandbox: "inside",
  },
);
const createEntry = (id) => ({
  time: "2026-01-01T00:00:00.000Z",
  thread_id: "t",
  review_id: String(id),
  request: { tool: "shell", command: ["ls"] },
  report,
  decision: "approved",
  decider: "person",
});
const listLogFiles = () => readdirSync(getLogDirectory(home)).map((name) => join(getLogDirectory(home), name));

async function readReviewIds(onUnreadable) {
  const reviewIds = [];
  for await (const { review_id } of readLog(home, onUnreadable)) reviewIds.unshift(review_id);
  return reviewIds;
}

test("the log is private, and a truncated line corrupts no other entry", async () => {
  await appendLog(home, createEntry(1));
  appendFileSync(listLogFiles()[0], '{"version":1,"time":"20');
  await appendLog(home, createEntry(2));
  let unreadableCount = 0;
  expect([await readReviewIds(() => unreadableCount++), unreadableCount]).toEqual([["1", "2"], 1]);
  expect([statSync(getLogDirectory(home)).mode & 0o777, statSync(listLogFiles()[0]).mode & 0o777]).toEqual([
    0o700, 0o600,
  ]);
});

test("the log is bounded, and drops the oldest entries", async () => {
  for (let id = 0; id < 100; id++) await appendLog(home, createEntry(id), { segmentBytes: 2000, totalBytes: 8000 });
  expect(listLogFiles().reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThan(11_000);
  const keptIds = await readReviewIds();
  expect(keptIds.length).toBeGreaterThan(8);
  expect(keptIds).toEqual(keptIds.map((_, index) => String(100 - keptIds.length + index)));
});

test("parallel processes lose no entry, however large, across rotations", async () => {
  const writer = join(home, "writer.mjs");
  const contents = `import { appendLog } from "./append.ts";
    await Promise.all(Array.from({ length: 4 }, async (_, lane) => {
      for (let n = 0; n < 15; n++) await appendLog(${JSON.stringify(home)},
        { ...${JSON.stringify(createEntry(0))}, review_id: [process.pid, lane, n].join(), rationale: n === 7 ? "x".repeat(600000) : "" },
        { segmentBytes: 5000, totalBytes: 1e9 });
    }));`;
  buildSync({
    stdin: { contents, resolveDir: "src/log" },
    bundle: true,
    platform: "node",
    format: "esm",
    outfile: writer,
  });
  await Promise.all([1, 2, 3, 4].map(() => promisify(execFile)(process.execPath, [writer])));
  expect(new Set(await readReviewIds()).size).toBe(240);
  expect(listLogFiles().length).toBeGreaterThan(3);
});

test("a log that can't be written rejects", async () => {
  writeFileSync(getLogDirectory(home), "");
  await expect(appendLog(home, createEntry(1))).rejects.toThrow("preflight-log");
});
