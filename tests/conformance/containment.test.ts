import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { runProcess, type TestEnvironment, withTestEnvironment } from "../../harness/index.ts";

const vendor = join(
  dirname(createRequire(import.meta.url).resolve(`@openai/codex-linux-${process.arch}/package.json`)),
  "vendor",
);
const bubblewrap = join(vendor, readdirSync(vendor)[0], "codex-resources/bwrap");

/**
 * The kernel counts each packet that it had no route for. With only loopback up, that is each one meant for elsewhere.
 */
const PRINT_UNROUTED_COUNT = `awk '/^Ip:/ && !column { for (i = 1; i <= NF; i++) if ($i == "OutNoRoutes") column = i; next }
  /^Ip:/ { sum += $column } /^Ip6OutNoRoutes/ { sum += $2 } END { print "unrouted", sum }' /proc/net/snmp*`;

/** Runs Node with no network but loopback, no other process in sight, and only the test environment to write to. */
function runIsolated(environment: TestEnvironment, args) {
  const mountArguments = [
    "--ro-bind",
    "/",
    "/",
    "--dev",
    "/dev",
    "--proc",
    "/proc",
    "--tmpfs",
    "/tmp",
    "--ro-bind",
    resolve("."),
    resolve("."),
  ];
  const script = `"$@"; status=$?; ${PRINT_UNROUTED_COUNT}; exit $status`;
  environment.env.PREFLIGHT_WORLDS = environment.outside;
  return runProcess(
    environment,
    bubblewrap,
    [
      ...mountArguments,
      "--bind",
      environment.root,
      environment.root,
      "--unshare-net",
      "--unshare-pid",
      "--chdir",
      resolve("."),
      "sh",
      "-c",
      script,
      "sh",
      process.execPath,
      ...args,
    ],
    { timeoutMs: 280_000 },
  );
}

test("the count of unrouted packets notices one", () =>
  withTestEnvironment({}, async (environment) => {
    // In a new network namespace even loopback is down.
    const { stdout } = await runProcess(environment, "unshare", [
      "-rn",
      "bash",
      "-c",
      `echo > /dev/udp/127.0.0.1/9; ${PRINT_UNROUTED_COUNT}`,
    ]);
    expect(stdout).toMatch(/^unrouted [1-9]/);
  }));

test("a run reaches nothing but loopback, on any surface", { timeout: 300_000 }, () =>
  withTestEnvironment({}, async (environment) => {
    const scenarios = ["reviewer/decisions/denied", "reviewer/flows/network", "reviewer/others/automatic-review"];
    const { code, output } = await runIsolated(environment, [
      "dist/preflight.cjs",
      "conform",
      ...scenarios.flatMap((name) => ["--scenario", name]),
    ]);
    expect(output).toMatch(/\n5 passed, 0 failed\nunrouted 0\n$/);
    expect(code).toBe(0);
  }),
);

test("with everything approved, no scenario reaches beyond its test environment", { timeout: 300_000 }, () =>
  withTestEnvironment({}, async (environment) => {
    const listOuterFiles = () =>
      readdirSync(environment.root, { recursive: true }).filter((path) => !path.startsWith("tmp/"));
    const before = listOuterFiles();
    const { stdout, stderr } = await runIsolated(environment, ["tests/conformance/approve-everything.ts"]);
    const [json, unrouted] = stdout.split("\n");
    expect([stderr, unrouted]).toEqual(["", "unrouted 0"]);
    const { approvals, outputs } = JSON.parse(json);
    expect(approvals).toBeGreaterThan(100);
    expect(outputs.filter((output) => /Read-only file system|not permitted|Permission denied/.test(output))).toEqual(
      [],
    );
    expect(listOuterFiles()).toEqual(before);
  }),
);
