import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "vitest";
import { listenOnLoopback } from "../../harness/environment/listen.ts";
import {
  createEscalatedCommand,
  runExec,
  runProcess,
  type TestEnvironment,
  withTestEnvironment,
} from "../../harness/index.ts";
import { getModelInput, PATCHED, readSavedConfig, runOnBothBuilds, summarizeOutput } from "./compare.ts";
import { UNSUPPORTED_COMMANDS } from "./unsupported-commands.ts";

const SESSIONS = [
  "queue --thread ID --message hello",
  "archive --strict-config ID",
  "unarchive ID",
  "delete --force ID",
];

/** Command lines that have no approvals, run in turn with "command" in the config. */
const PLAIN_COMMANDS: Record<string, string[]> = {
  mcp: ["mcp add notes -- echo -c x", "mcp list --json", "mcp get notes", "mcp remove notes", "mcp add kept -- true"],
  features: ["features enable memories", "features list", "-c model=other features disable goals"],
  login: ["login status", "login --with-api-key", "login status", "logout"],
  sandbox: ["sandbox -- sh -c pwd", "sandbox touch made", "sandbox -P :workspace sh -c pwd"],
  printing: ["--version", "exec -V", "completion zsh", "mcp --help", "help login", "debug models", "plugin list"],
  maintenance: ["migrate-rollouts", "migrate-nfs-db --help", "exec-server --help", "app-server daemon version"],
  "hidden commands": ["execpolicy check --rules /dev/null ls", "git-credential -h", "tcp-tunnel -h"],
  "saved sessions": ["exec hi", "exec fork ID", ...SESSIONS],
  "no terminal": ["hello", "resume --last", "-p work app-server"],
};

test.concurrent.for(Object.entries(PLAIN_COMMANDS))("%s", async ([, lines], { expect }) => {
  const { stock, patched } = await runOnBothBuilds({ config: { log_dir: "logs" } }, async (environment, codex) => {
    const results = [];
    for (const line of lines) {
      const args = line.replace("ID", environment.model.requests[0]?.threadId ?? "").split(" ");
      results.push({
        line,
        ...summarizeOutput(await runProcess(environment, codex, args, { stdin: "sk-made-up-0123456789abcdef" })),
      });
    }
    if (codex === PATCHED)
      expect(environment.read(`${environment.codexHome}/config.toml`)).toContain('reviewer = "command"');
    return { results, config: readSavedConfig(environment) };
  });
  // A documented difference: stock `exec` warns of the overrides with which it reads a config that says "command".
  const fork = patched.results.find(({ line }) => line === "exec fork ID");
  if (fork) expect(fork.stderr.splice(0, 2).join()).toMatch(/approvals_reviewer is deprecated.*log_dir is deprecated/);
  expect(patched).toEqual(stock);
});

test.concurrent("our keys work on the command line, before any command", ({ expect }) =>
  withTestEnvironment({}, async (environment) => {
    const keys = [
      "-c",
      "approvals_reviewer=command",
      "-c",
      `approvals_reviewer_command=["${environment.reviewer.path}"]`,
    ];
    expect(await runProcess(environment, PATCHED, [...keys, "mcp", "list"])).toMatchObject({ code: 0, stderr: "" });
    await runProcess(environment, PATCHED, [
      ...keys,
      "exec",
      environment.model.addScript([createEscalatedCommand("true")]).prompt,
    ]);
    expect(environment.reviewer.reviews).toHaveLength(1);
  }));

test.concurrent("doctor reports a valid config", async ({ expect }) => {
  const { stock, patched } = await runOnBothBuilds({}, async (environment, codex) => {
    const { checks } = JSON.parse((await runProcess(environment, codex, ["doctor", "--json"])).stdout);
    return Object.keys(checks).map((name) => [name, checks[name].status === "fail"]);
  });
  expect(patched).toEqual(stock);
  expect(patched).toContainEqual(["config.load", false]);
});

test.concurrent("help is Codex's, with our one option after it", async ({ expect }) => {
  const { stock, patched } = await runOnBothBuilds({}, async (environment, codex) => {
    const outputs = [];
    for (const args of [["--help"], ["exec", "-h"], ["help", "exec"]])
      outputs.push((await runProcess(environment, codex, args)).stdout);
    return outputs;
  });
  for (const [index, text] of patched.entries()) {
    expect(text.slice(0, stock[index].length)).toBe(stock[index]);
    expect(text.slice(stock[index].length)).toContain("--approval-predicate <FILE>");
  }
});

test.concurrent("what would bypass the reviewer is refused by name", ({ expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    environment.write(`${environment.codexHome}/rules/default.rules`, "");
    for (const [name, line] of Object.entries(UNSUPPORTED_COMMANDS)) {
      const { code, stderr } = await runProcess(environment, PATCHED, line.split(" "));
      expect({ line, code, stderr }).toEqual({ line, code: 2, stderr: expect.stringContaining(name) });
    }
    expect(environment.model.requests).toEqual([]);
  }));

test.concurrent("without a reviewer program, that runs as stock Codex and says so", ({ expect }) =>
  withTestEnvironment({}, async (environment) => {
    environment.write(`${environment.codexHome}/rules/default.rules`, "");
    const { code, stderr } = await runExec(environment, PATCHED, ["--ignore-rules", "hi"]);
    expect(code).toBe(0);
    expect(stderr).toContain("with --ignore-rules this is stock Codex, and there are no reports");
  }));

test.concurrent("faults that the gate finds first name their cause", ({ expect }) =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    const expectFailure = async (line: string, cause: string) =>
      expect(await runProcess(environment, PATCHED, line.split(" "))).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(cause),
      });
    await expectFailure("exec -C missing hi", "No such file or directory");
    await expectFailure("exec fork no-such-name hi", "Session not found: no-such-name");
    await expectFailure("app-server -c sandbox_mode=nonsense", "unknown variant `nonsense`");
    environment.write(`${environment.codexHome}/config.toml`, "model = \n");
    await expectFailure("exec hi", "config.toml");
  }));

test.concurrent("a first run has no home and no login", async ({ expect }) => {
  const { stock, patched } = await runOnBothBuilds({ reviewer: false }, async (environment, codex) => {
    rmSync(environment.codexHome, { recursive: true });
    delete environment.env.CODEX_HOME;
    const provider = `model_providers.p={name="p",base_url="${environment.model.url}/v1"}`;
    const result = await runExec(environment, codex, ["-c", provider, "-c", "model_provider=p", "-m", "other", "hi"]);
    const { code, stdout } = result;
    return { code, stdout, config: environment.read(`${environment.codexHome}/config.toml`) };
  });
  expect(patched).toEqual(stock);
  expect(patched.code).toBe(0);
});

/** An Ollama with no models, in front of the scripted model. Returns the paths that it was asked for. */
async function serveOllama(environment: TestEnvironment): Promise<string[]> {
  const requestedPaths: string[] = [];
  const server = createServer((request, response) => {
    requestedPaths.push(request.url ?? "");
    if (request.url === "/v1/responses")
      response.writeHead(307, { location: `${environment.model.url}/v1/responses` }).end();
    else response.end('{"models":[],"data":[],"version":"99.0.0","status":"success"}\n');
  });
  environment.onDispose(() => server.close().closeAllConnections());
  environment.env.CODEX_OSS_BASE_URL = `http://127.0.0.1:${await listenOnLoopback(server)}/v1`;
  return requestedPaths;
}

test.concurrent("--oss fetches and uses the default model", async ({ expect }) => {
  const { stock, patched } = await runOnBothBuilds({}, async (environment, codex) => {
    const requestedPaths = await serveOllama(environment);
    const { code, stdout } = await runExec(environment, codex, ["--oss", "--local-provider", "ollama", "hi"]);
    return { code, stdout, pulled: requestedPaths.includes("/api/pull"), model: getModelInput(environment) };
  });
  expect(patched).toEqual(stock);
  expect(patched).toMatchObject({ code: 0, pulled: true });
});
