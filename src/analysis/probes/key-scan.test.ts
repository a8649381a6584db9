import { execFileSync } from "node:child_process";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { beforeEach, expect, test } from "vitest";
import { ProbeBudget } from "./budget.ts";
import { MAX_SCANNED_FILES, MIN_SCANNED_FILES } from "./key-scan.ts";
import {
  createRepository,
  probeCommand,
  TEST_TIMEOUT_MS,
  useTestEnvironment,
  workspace,
  writeFiles,
} from "./test-environment.ts";

useTestEnvironment();

const KEY_BODY = "A1b2C3".repeat(8);

beforeEach(() => {
  writeFiles({
    "src/deep/client.ts": `// TODO rotate\nconst token = "ghp_${KEY_BODY}";\nconnect(token);\n`,
    "data/export.csv": `name,value\nshop,sk_live_${KEY_BODY}\n`,
    "notes/set-up.md": `-----BEGIN PRIVATE KEY-----\n${KEY_BODY}\n-----END PRIVATE KEY-----\n`,
    "docs/usage.md": `token = "ghp_${"x".repeat(36)}"\nAKIAIOSFODNN7EXAMPLE\npassword = "hunter2"\n`,
  });
});

function writeEmptyFiles(fileCount) {
  writeFiles(Object.fromEntries(Array.from({ length: fileCount }, (_, index) => [`src/${index}.c`, ""])));
}

async function listSecretFiles(command) {
  const facts = await probeCommand(command);
  expect(JSON.stringify(facts)).not.toContain(KEY_BODY);
  const targets = facts.findings.flatMap(({ key, targets }) => (key === "probes:readsSecret" ? targets : []));
  return [facts.risk, ...targets.map(({ value }) => value.slice(workspace.length + 1))];
}

test("a read is high if it would print a key from an ordinary file", async () => {
  createRepository();
  const expected = {
    "rg token": ["high", "src/deep/client.ts"],
    "rg -i 'CONST|absent'": ["high", "src/deep/client.ts"],
    "rg -A1 TODO": ["high", "src/deep/client.ts"],
    "grep -rv TODO src": ["high", "src/deep/client.ts"],
    "git grep 'con.t'": ["high", "src/deep/client.ts"],
    "cat src/*/*": ["high", "src/deep/client.ts"],
    "sed -n 1,9p src/deep/client.ts": ["high", "src/deep/client.ts"],
    "grep -r shop .": ["high", "data/export.csv"],
    "grep -r -A5 BEGIN notes": ["high", "notes/set-up.md"],
    "rg TODO": ["low"],
    "rg connect": ["low"],
    "rg -l token": ["low"],
    "rg token -g '*.md'": ["low"],
    "cat docs/*": ["low"],
    "wc -l src/*/*": ["low"],
  };
  const actual = {};
  for (const command of Object.keys(expected)) actual[command] = await listSecretFiles(command);
  expect(actual).toEqual(expected);
});

const TOKEN = `ghp_${KEY_BODY}`;
const [KEY_LABEL, KEY_LINE] = ["-----BEGIN RSA PRIVATE KEY-----", KEY_BODY.repeat(2).slice(0, 64)];

test.each([
  ["a colour code", `\x1b[32m${TOKEN}\x1b[0m`, "high"],
  ["a URL", `next=%3Fkey%3DAKIA${"A1B2".repeat(4)}`, "high"],
  ["another column", `name${TOKEN}`, "high"],
  ["UTF-16", Buffer.from(`\ufeff${TOKEN}`, "utf16le"), "high"],
  ["a list of lines", JSON.stringify([`${KEY_LABEL}\r\n`, `${KEY_LINE}\r\n`], null, 8), "high"],
  ["headers", `${KEY_LABEL}\nProc-Type: 4,ENCRYPTED\n\n${KEY_LINE}\n`, "high"],
  ["labels alone", `"${KEY_LABEL}", "-----END RSA PRIVATE KEY-----", "${KEY_LINE}"`, "low"],
])("a key with %s", async (_context, content, expectedRisk) => {
  writeFiles({ "run.log": content });
  expect((await probeCommand("cat run.log")).risk).toBe(expectedRisk);
});

test("a key is found through file types, directories, compression and archives", async () => {
  writeFiles({
    "logs/run.log.gz": gzipSync(TOKEN),
    "logs/calm.log.gz": gzipSync("done"),
    "logs/run.log.zst": zstdCompressSync(TOKEN),
    "logs/run.log.xz": Buffer.from("fd377a585a00", "hex"),
    "old/prod.env.bak": "NAME=value\n",
    "old/.env": "NAME=value\n",
  });
  execFileSync("tar", ["czf", "src.tgz", "src"], { cwd: workspace });
  const expected = {
    "rg -t ts token": "high",
    "rg --files -t ts | xargs cat": "high",
    "rg -t py token": "low",
    "diff src/deep docs": "high",
    "diff src docs": "low",
    "zcat logs/run.log.gz": "high",
    "gunzip -c logs/run.log.gz": "high",
    "rg -z ghp logs/run.log.zst": "high",
    "zgrep absent logs/run.log.gz; zcat logs/calm.log.gz": "low",
    "xzcat logs/run.log.xz": "medium",
    "tar -xOf src.tgz src/deep/client.ts": "high",
    "tar -xOf logs/calm.log.gz": "medium",
    "gunzip -kf logs/calm.log.gz": "low",
    "gzip -kf logs/calm.log": "medium",
    "cat old/prod.env.bak": "high",
    "jq . src/deep/client.ts --args a": "high",
    "jq -n . --args src/deep/client.ts": "low",
    "yq -n 'load_str(\"old/.env\")'": "high",
    "rg -o '^[A-Z]+=' old/.env": "low",
    "rg -o -A1 '^[A-Z]+=' old/.env": "high",
    "awk -F= '{print $1}' FS=, old/.env": "high",
  };
  const actual = {};
  for (const command of Object.keys(expected)) actual[command] = (await probeCommand(command)).risk;
  expect(actual).toEqual(expected);
});

const PARTIAL_SCAN = { key: "probes:partlyScanned" };

test("past the file limit the rest is not known, and only a search for keys is completed", async () => {
  writeEmptyFiles(MAX_SCANNED_FILES);
  const facts = await probeCommand("rg const");
  expect(facts).toMatchObject({
    risk: "medium",
    unchecked: true,
    unknowns: [{ ...PARTIAL_SCAN, values: { name: [workspace] } }],
  });
  expect(await listSecretFiles("rg shop")).toEqual(["high", "data/export.csv"]);
  expect(await listSecretFiles("rg ghp_")).toEqual(["high", "src/deep/client.ts"]);
  expect(await probeCommand("rg absent -g '*.ts'")).toMatchObject({ risk: "low", unknowns: [] });
});

test("without spare time a small tree and a named file are still checked", async () => {
  const startBudget = () => Object.defineProperty(new ProbeBudget(TEST_TIMEOUT_MS), "hasSpareTime", { value: false });
  expect((await probeCommand("rg const", startBudget)).risk).toBe("high");
  writeEmptyFiles(MIN_SCANNED_FILES);
  expect((await probeCommand("rg const", startBudget)).unknowns).toMatchObject([PARTIAL_SCAN]);
  expect((await probeCommand("cat src/deep/client.ts", startBudget)).risk).toBe("high");
});

test("a large file is scanned, and one above the size limit is reported", async () => {
  writeFiles({ "logs/a.log": `${"line\n".repeat(300_000)}ghp_${KEY_BODY}\n`, "logs/b.log": "\n".repeat(17 << 20) });
  expect(await listSecretFiles("cat logs/a.log")).toEqual(["high", "logs/a.log"]);
  expect((await probeCommand("tail logs/b.log")).unknowns).toMatchObject([PARTIAL_SCAN]);
});
