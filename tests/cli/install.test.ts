import { once } from "node:events";
import { lstatSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import {
  AppServer,
  runProcess,
  type TestEnvironment,
  TestProcess,
  waitUntil,
  withTestEnvironment,
} from "../../harness/index.ts";
import { PREFLIGHT } from "./preflight.ts";

const stock = resolve("node_modules/.bin/codex");
const CONFIG = "../.codex/config.toml";
const HOOKS = "../.codex/hooks.json";
const MANIFEST = "../.codex/preflight-install.json";
const createHookGroup = (command) => ({ hooks: [{ type: "command", command }] });

const runPreflight = (environment: TestEnvironment, args, stdin = "") =>
  runProcess(environment, process.execPath, [PREFLIGHT, ...args], { stdin });
const readConfigFiles = (environment: TestEnvironment) => [environment.read(CONFIG), environment.read(HOOKS)];

/** How stock Codex sees the hooks. With `trustAll` it first trusts them, as a person would in /hooks. */
async function listHookStatuses(environment: TestEnvironment, trustAll = false) {
  const server = await AppServer.start(environment, stock, ["-c", 'approvals_reviewer="user"']);
  const listHooks = async () => (await server.request("hooks/list")).data[0];
  if (trustAll) {
    const value = Object.fromEntries(
      (await listHooks()).hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]),
    );
    await server.request("config/batchWrite", { edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }] });
  }
  const { hooks, warnings } = await listHooks();
  await server.stop();
  return [...warnings, ...hooks.map(({ command, trustStatus }) => `${command.split(" ").at(-1)} ${trustStatus}`)];
}

test("install asks before trusting, can be repeated, and is undone exactly", () =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    environment.write(CONFIG, `# mine\r\n${environment.read(CONFIG).replaceAll("\n", "\r\n")}# the end`, 0o640);
    const before = readConfigFiles(environment);
    expect((await runPreflight(environment, ["install"])).stdout).toMatch(/Trust it\? \[y\/N\][\s\S]*not trusted/);
    expect([environment.read(CONFIG), await listHookStatuses(environment)]).toEqual([before[0], ["hook untrusted"]]);

    expect((await runPreflight(environment, ["install"], "y\n")).code).toBe(0);
    expect(await listHookStatuses(environment)).toEqual(["hook trusted"]);
    expect(environment.read(CONFIG)).toMatch(/^# mine\r\n[\s\S]*# the end/);

    await runPreflight(environment, ["uninstall"]);
    expect(readConfigFiles(environment)).toEqual(before);
    expect(environment.exists(MANIFEST)).toBe(false);
    expect((await runPreflight(environment, ["uninstall"])).stdout).toContain("no report hook");
  }));

test("other hooks keep their text and their trust, also those added later", () =>
  withTestEnvironment({}, async (environment) => {
    environment.write(HOOKS, JSON.stringify({ hooks: { PermissionRequest: [createHookGroup("echo first")] } }));
    renameSync(environment.resolvePath(HOOKS), environment.resolvePath("../linked.json"));
    symlinkSync("../linked.json", environment.resolvePath(HOOKS));
    const [before, mode] = [readConfigFiles(environment), statSync(environment.resolvePath(HOOKS)).mode];
    await runPreflight(environment, ["install", "--trust"]);
    expect(await listHookStatuses(environment)).toEqual(["first untrusted", "hook trusted"]);
    await runPreflight(environment, ["uninstall"]);
    expect(readConfigFiles(environment)).toEqual(before);
    expect([
      lstatSync(environment.resolvePath(HOOKS)).isSymbolicLink(),
      statSync(environment.resolvePath(HOOKS)).mode,
    ]).toEqual([true, mode]);

    await runPreflight(environment, ["install", "--trust"]);
    const edited = JSON.parse(environment.read(HOOKS));
    edited.hooks.PermissionRequest.push(createHookGroup("echo later"));
    environment.write(HOOKS, JSON.stringify(edited, null, "\t"));
    await listHookStatuses(environment, true);
    await runPreflight(environment, ["uninstall"]);
    expect(await listHookStatuses(environment)).toEqual(["first trusted", "later trusted"]);
  }));

test("hooks kept in config.toml stay in that one file, with their comments", () =>
  withTestEnvironment({}, async (environment) => {
    const userHooks =
      '\n# my hook\n[[hooks.PermissionRequest]]\n[[hooks.PermissionRequest.hooks]]\ntype = "command"\ncommand = "echo first" # why\n';
    environment.write(CONFIG, environment.read(CONFIG) + userHooks);
    await runPreflight(environment, ["install", "--trust"]);
    expect(await listHookStatuses(environment)).toEqual(["first untrusted", "hook trusted"]);
    environment.write(CONFIG, `# added since\n${environment.read(CONFIG)}`);
    await runPreflight(environment, ["uninstall"]);
    expect(await listHookStatuses(environment)).toEqual(["first untrusted"]);
    expect(environment.read(CONFIG)).toContain(userHooks);
    expect(environment.read(CONFIG)).toMatch(/^# added since/);
    expect(environment.read(CONFIG)).not.toContain("trusted_hash");
  }));

test("a broken file is named and left alone, and a hook that Codex won't load is reported", () =>
  withTestEnvironment({}, async (environment) => {
    environment.write(HOOKS, '{\n"hooks": ');
    expect(await runPreflight(environment, ["install", "--trust"])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/hooks\.json: .* on line 2/),
    });
    expect(environment.read(HOOKS)).toBe('{\n"hooks": ');

    environment.write(HOOKS, "// Codex allows no comment here\n{}");
    const { code, stderr } = await runPreflight(environment, ["install", "--trust"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("failed to parse hooks config")]);
    expect(environment.read(HOOKS)).toBe("// Codex allows no comment here\n{}");
    expect(environment.exists(MANIFEST)).toBe(false);
  }));

test("an install that cannot start Codex leaves no file and no directory", () =>
  withTestEnvironment({}, async (environment) => {
    const args = ["install", "--trust", "--codex", `${environment.bin}/missing`];
    const names = readdirSync(environment.codexHome);
    expect(await runPreflight(environment, args)).toMatchObject({ code: 2, stdout: "" });
    expect(readdirSync(environment.codexHome)).toEqual(names);
    rmSync(environment.codexHome, { recursive: true });
    expect((await runPreflight(environment, args)).code).toBe(2);
    expect(environment.exists(environment.codexHome)).toBe(false);
  }));

test("an interrupted install removes its hook, and keeps an edit made in the meantime", () =>
  withTestEnvironment({}, async (environment) => {
    const install = new TestProcess(environment, process.execPath, [PREFLIGHT, "install"]);
    await once(install.child.stdout, "data");
    const { hooks } = JSON.parse(environment.read(HOOKS));
    environment.write(HOOKS, JSON.stringify({ hooks: { ...hooks, Stop: [createHookGroup("echo later")] } }));
    install.child.kill("SIGINT");
    await waitUntil("the install to end", () => install.exit);
    expect(JSON.parse(environment.read(HOOKS))).toEqual({ hooks: { Stop: [createHookGroup("echo later")] } });
    expect(environment.exists(MANIFEST)).toBe(false);
  }));

test("uninstall restores hooks.json byte for byte from the manifest of release 0.1.0", () =>
  withTestEnvironment({}, async (environment) => {
    const readSample = (name) => readFileSync(`tests/cli/install-0.1.0/${name}.txt`, "utf8");
    environment.write(HOOKS, readSample("hooks-after.json"));
    environment.write(
      MANIFEST,
      readSample("preflight-install.json").replaceAll("/var/tmp/sample/home", environment.codexHome),
    );
    expect((await runPreflight(environment, ["uninstall"])).code).toBe(0);
    expect([environment.read(HOOKS), environment.exists(MANIFEST)]).toEqual([readSample("hooks-before.json"), false]);
  }));

test("with no Codex home yet, uninstall leaves neither file behind", () =>
  withTestEnvironment({}, async (environment) => {
    rmSync(environment.codexHome, { recursive: true });
    expect((await runPreflight(environment, ["uninstall"])).code).toBe(0);
    expect((await runPreflight(environment, ["install", "-y"])).stdout).toContain("It is trusted.");
    await runPreflight(environment, ["uninstall"]);
    expect(readConfigFiles(environment)).toEqual([undefined, undefined]);
  }));
