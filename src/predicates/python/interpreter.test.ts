import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { afterAll, expect, test, vi } from "vitest";
import { PythonInterpreter } from "./interpreter.ts";

const request = { commands: [{ argv: ["npm", "test", "a.ts"] }], cwd: "/project", paths: ["/project/build/a"] };
const interpreter = new PythonInterpreter();
afterAll(() => interpreter.close());
const runBody = (body) => interpreter.run({ code: `def predicate(request):\n    ${body}`, requests: [request] });

test("starts only when needed", async () => {
  expect(interpreter.pid).toBeUndefined();
  expect(await runBody("return True")).toEqual({ answers: [true] });
});

test.each([
  ['runs(request, "ls", "npm test")', true],
  ['runs(request, ["npm", "test"])', true],
  ['runs(request, "npm te")', false],
  ['under(request["paths"], ["dist", "build"])', true],
  ['under(request["paths"], "bui")', false],
  ['under("build/../src", "build")', false],
  ['matches(request["commands"][0]["argv"][2:], "*.ts")', true],
  ['matches("src/a.ts", "*.ts")', false],
  ["1", false],
  ['"True"', false],
  ["[True]", false],
  ['request["missing"]', false],
])("%s is %s", async (expression, answer) =>
  expect(await runBody(`return ${expression}`)).toEqual({ answers: [answer] }),
);

test.each([
  ["while True:\n        pass", /Timeout/],
  ['s = "a"\n    while True:\n        s = s + s', /Memory|Timeout/],
  ["return predicate(request)", /Recursion/],
  ["return 9 ** 9 ** 9 > 0", /not accepted/],
  ['return open("/etc/passwd").read() != ""', /not accepted/],
  ['import os\n    return os.environ["HOME"] != ""', /not accepted/],
  // This backtracks inside a helper, where Monty's limits do not apply.
  [`return matches("${"a".repeat(200)}", "${"*a".repeat(30)}b")`, /stopped at the limit/],
])("%j is a fault, and the next job runs", async (body, fault) => {
  const [first, second] = await Promise.all([runBody(body), runBody("return True")]);
  expect(first.fault).toMatch(fault);
  expect(second).toEqual({ answers: [true] });
});

const getModuleUrl = (name) => JSON.stringify(new URL(name, import.meta.url).href);
const getNodeArguments = (script) => ["--input-type=module", "-e", script];

test("the watchdog kills a process that takes too much memory", () => {
  const script = `import { startWatchdog } from ${getModuleUrl("watchdog.ts")};
    startWatchdog({ hardMs: 50000, hardBytes: process.memoryUsage.rss() + 2 ** 26 })(() => {
      const held = Buffer.alloc(2 ** 27, 1);
      for (const end = Date.now() + 20000; Date.now() < end; ) held[0]++;
    });`;
  expect(spawnSync(process.execPath, getNodeArguments(script)).signal).toBe("SIGKILL");
});

test("the process ends when its parent is killed", async () => {
  const script = `import { PythonInterpreter } from ${getModuleUrl("interpreter.ts")};
    const interpreter = new PythonInterpreter();
    await interpreter.run({ code: "", requests: [] });
    console.log(String(interpreter.pid));
    setInterval(() => {}, 1000);`;
  const parent = spawn(process.execPath, getNodeArguments(script));
  const pid = String((await once(parent.stdout, "data"))[0]).trim();
  const getProcessState = () => String(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout).trim();
  expect(getProcessState()).toMatch(/^[RSD]/);
  parent.kill("SIGKILL");
  await vi.waitFor(() => expect(getProcessState()).toMatch(/^(Z|$)/), 10_000);
});
