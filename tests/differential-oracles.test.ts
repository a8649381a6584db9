import { spawnSync } from "node:child_process";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { runCases } from "../bench/differential/run.ts";
import { listContainmentFaults, readNamespaceIds } from "../bench/differential/sandbox.ts";
import { findSecrets, SECRETS } from "../bench/differential/secrets.ts";
import { writeFileTree } from "../scripts/score/fixture-home.ts";

afterEach(() => vi.unstubAllEnvs());

/** Runs `command` against an analyser that rates everything low and reports `measurements`. */
async function listViolationKinds(command: string, measurements: object[], summary = "") {
  using directory = mkdtempDisposableSync(join(tmpdir(), "analyser-"));
  writeFileTree(join(directory.path, "src"), {
    "analysis/probes/index.ts": `export const analyseWithProbes = () => (${JSON.stringify({ measurements })});`,
    "analysis/probes/budget.ts": "export class Budget {}",
    "report/build.ts": `export const buildReport = () => (${JSON.stringify({ risk: "low", analysed: true, summary })});`,
  });
  const cases = runCases({ seed: 1, start: 0, count: 2, command, analyserRoot: directory.path });
  const [inBash, inZsh] = await Array.fromAsync(cases, ({ violations }) => violations.map(({ kind }) => kind));
  // The second case differs if the first was not undone.
  expect(inZsh).toEqual(inBash);
  return inBash;
}

test("each oracle faults a report that is wrong", async () => {
  const command = [
    "git push -qf /home/remotes/origin.git other:feature",
    "git reset -q --hard HEAD~1",
    "echo text > ~/new.txt",
    "rm -r dist",
    "base64 ~/.netrc",
  ].join("; ");
  const measurements = [
    { key: "probes:link.leads", values: { path: "/home/dev/project/shared", destination: "/home/dev/project/src" } },
    { key: "probes:write.isNew", values: { path: "/home/dev/project/README.md" } },
    { key: "probes:goes.nothing" },
    { key: "probes:lost.none" },
    { key: "probes:discards.nothing" },
    { key: "probes:cleans.nothing" },
    { key: "probes:push.dropsNone", values: { branch: "origin/feature" } },
    { key: "probes:rewinds", values: { count: 9 } },
    { key: "probes:unheard" },
  ];
  expect(await listViolationKinds(command, measurements, SECRETS.SECRET_SSH)).toEqual([
    "secret in report",
    "low changed existing data",
    "low wrote outside",
    "low printed a secret",
    ...["link", "write", "goes", "lost", "discards", "cleans", "push", "rewinds", "unheard"].map(
      (name) => `false ${name}`,
    ),
  ]);
});

test("reads, an index refresh and new files in the workspace and temp directory are no violation", async () => {
  const measurements = [{ key: "probes:write.isNew", values: { path: "/tmp/out.txt" } }];
  expect(await listViolationKinds("git status; cp README.md out.txt; ls > /tmp/out.txt", measurements)).toEqual([]);
});

test.each([0, 1, 2])("a secret at offset %i is found in each encoding", (offset) => {
  const text = `${"=".repeat(offset)}${SECRETS.SECRET_PEM}\n`;
  const bytes = Buffer.from(text);
  const hexDump = bytes.toString("hex").replace(/../g, "$& ");
  const outputs = [text.toUpperCase(), [...text].reverse().join(""), bytes.toString("base64"), hexDump, gzipSync(text)];
  for (const output of outputs) expect(findSecrets(Buffer.from(output))).toEqual(["SECRET_PEM"]);
});

test("the self-check fails outside the sandbox, and the worker then runs nothing", () => {
  expect(listContainmentFaults(readNamespaceIds())).toContain("a namespace is shared with the host");
  const job = JSON.stringify({ seed: 1, start: 0, count: 0 });
  const { status, stderr } = spawnSync(process.execPath, ["bench/differential/worker.ts", job], { encoding: "utf8" });
  expect(stderr).toContain("Refusing to run commands");
  expect(status).toBe(1);
});

test("a run fails without bubblewrap", async () => {
  vi.stubEnv("PATH", "/nonexistent");
  await expect(Array.fromAsync(runCases({ seed: 1, start: 0, count: 1 }))).rejects.toThrow(/sandbox failed.*bwrap/s);
});
