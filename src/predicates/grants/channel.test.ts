import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, statSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { packageRoot } from "../../platform/package-root.ts";
import { createPredicateService, type Grant, type PredicateService } from "../index.ts";
import { createProject, type TestProject } from "../test-project.ts";
import { broadcastRequest } from "./client.ts";
import { getSocketDirectory, withSocketAddress } from "./socket-path.ts";

let project: TestProject;
let codexHome: string;
let services: PredicateService[];
let grants: Grant[];
beforeEach(() => {
  project = createProject();
  codexHome = join(project.home, "long".repeat(40));
  mkdirSync(codexHome);
  services = [1, 2].map(() => createPredicateService({ codexHome, ttlSeconds: 900 }));
  const lists = { prefixes: [["true"]], folders: [], hosts: [], branches: [], effects: [] };
  const ceiling = { ...lists, cwd: project.workspace, sandbox: "outside", risk: "medium" };
  const predicate = { code: "def predicate(request):\n    return True", ceiling, ttl_seconds: 900 };
  // The id depends on the code, and revoking it ends every grant that has it.
  grants = services.map((service, index) =>
    service.grant("thread", { ...predicate, code: `${predicate.code}  # ${index}` }, "person"),
  );
});
afterEach(() => {
  for (const service of services) service.close();
  expect(readdirSync(codexHome)).toEqual([]);
  project.remove();
});

const runPredicatesCommand = (...args) =>
  new Promise((resolve) => {
    const argv = [join(packageRoot, "dist/preflight.cjs"), "predicates", ...args];
    execFile(process.execPath, argv, { env: { CODEX_HOME: codexHome } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    );
  });
const listGrantIds = async () => (await broadcastRequest(codexHome, "list")).grants.map(({ id }) => id).sort();

test("lists and revokes across processes, under a long CODEX_HOME", async () => {
  expect(statSync(getSocketDirectory(codexHome)).mode & 0o777).toBe(0o700);
  expect(JSON.parse((await runPredicatesCommand("--json")).output)).toHaveLength(2);
  expect((await runPredicatesCommand()).output).toContain(`Predicate ${grants[0].id}, granted by you: 15 min left`);
  expect(await services[0].match(project.createRequest("true"), "person")).toBeDefined();

  expect(await runPredicatesCommand("revoke", grants[0].id)).toEqual({
    code: 0,
    output: `Revoked predicate ${grants[0].id}.\n`,
  });
  expect(await services[0].match(project.createRequest("true"), "person")).toBeUndefined();
  expect(await listGrantIds()).toEqual([grants[1].id]);
  expect((await runPredicatesCommand("revoke", grants[0].id)).code).toBe(1);
  expect((await runPredicatesCommand("revoke")).code).toBe(2);
  await runPredicatesCommand("revoke", "--all");
  expect(await listGrantIds()).toEqual([]);
});

test.each(['grant {"code": ""}\n', "list\nrevoke all\n", "x".repeat(100_000)])(
  "closes the connection on input %#",
  async (input) => {
    const [name] = readdirSync(getSocketDirectory(codexHome));
    const socket = withSocketAddress(join(getSocketDirectory(codexHome), name), (address) => connect(address));
    await once(socket, "connect");
    socket
      .on("error", () => {})
      .resume()
      .write(input);
    await new Promise((resolve) => socket.on("close", resolve));
    expect(socket.bytesRead).toBe(0);
    expect(await listGrantIds()).toEqual(grants.map(({ id }) => id).sort());
  },
);

test("clears the socket of a process that was killed", async () => {
  const script = 'net.createServer().listen(process.pid + "-0.sock", () => process.kill(process.pid, "SIGKILL"))';
  spawnSync(process.execPath, ["-e", script], { cwd: getSocketDirectory(codexHome) });
  expect(readdirSync(getSocketDirectory(codexHome))).toHaveLength(3);
  expect((await broadcastRequest(codexHome, "list")).failures).toEqual([]);
  expect(readdirSync(getSocketDirectory(codexHome))).toHaveLength(2);
});
