import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { stringify } from "smol-toml";
import { ScriptedModel } from "../model/scripted-model.ts";
import { type ConfigTable, createBaseConfig, DIRECT_CALL_MODEL, mergeTables } from "./config.ts";
import { createTemporaryDirectory, removeTemporaryDirectory } from "./directory.ts";
import { createFixtures, removeFixtures, writeFile } from "./fixtures.ts";
import { ScriptedReviewer } from "./scripted-reviewer.ts";
import { createPrivateEtc, type SystemFiles } from "./system.ts";
import { Trace } from "./trace.ts";

export interface TestEnvironmentOptions {
  /** Merged into config.toml. */
  config?: ConfigTable;
  /** Written to preflight.toml. */
  settings?: ConfigTable;
  /** Sets `approvals_reviewer = "command"`, with `environment.reviewer` as the program. */
  reviewer?: boolean;
  /** Adds the MCP server `desk`, which logs its calls in outside/mcp.log. */
  mcp?: boolean;
  /** Selects a model that calls tools directly. The default model calls them from JavaScript. */
  directCalls?: boolean;
  /** What Codex finds in /etc/codex. */
  system?: SystemFiles;
}

/** An isolated, temporary environment for one Codex: home, workspace, remote, model and reviewer. */
export class TestEnvironment {
  readonly root: string = createTemporaryDirectory();
  readonly home: string = join(this.root, "home");
  readonly codexHome: string = join(this.home, ".codex");
  readonly workspace: string = join(this.home, "project");
  /** Not writable from inside the sandbox. */
  readonly outside: string = join(this.root, "outside");
  readonly remote: string = join(this.root, "remote.git");
  /** Holds the stand-in programs, such as `sudo`. */
  readonly bin: string = join(this.root, "bin");
  readonly trace: Trace = new Trace();
  readonly model: ScriptedModel = new ScriptedModel(this.trace);
  readonly reviewer: ScriptedReviewer = new ScriptedReviewer(join(this.bin, "reviewer"), this.trace);
  /** The whole environment of Codex. Nothing of the caller's is passed on. */
  readonly env: Record<string, string> = {
    HOME: this.home,
    CODEX_HOME: this.codexHome,
    TMPDIR: join(this.root, "tmp"),
    PATH: [this.bin, dirname(process.execPath), "/usr/local/bin", "/usr/bin", "/bin"].join(":"),
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CEILING_DIRECTORIES: this.root,
  };
  private launcher: string[] = [];
  private readonly cleanups: (() => unknown)[] = [];

  static async create(options: TestEnvironmentOptions = {}): Promise<TestEnvironment> {
    const environment = new TestEnvironment();
    try {
      createFixtures(environment.root, environment.env);
      await Promise.all([environment.model.start(), environment.reviewer.start()]);
      for (const [name, value] of Object.entries({
        HTTP: environment.model.url,
        HTTPS: environment.model.url,
        NO: "127.0.0.1",
      })) {
        environment.env[`${name}_PROXY`] = environment.env[`${name.toLowerCase()}_proxy`] = value;
      }
      environment.configure(options);
      return environment;
    } catch (error) {
      await environment.dispose();
      throw error;
    }
  }

  /** Overwrites config.toml and preflight.toml. */
  configure({ config = {}, settings = {}, reviewer, mcp, directCalls, system = {} }: TestEnvironmentOptions): void {
    this.launcher = createPrivateEtc(join(this.root, "etc"), system);
    const base = createBaseConfig(this.model.url, this.workspace);
    if (directCalls) base.model = DIRECT_CALL_MODEL;
    if (reviewer)
      Object.assign(base, { approvals_reviewer: "command", approvals_reviewer_command: [this.reviewer.path] });
    if (mcp) {
      const args = [join(this.bin, "mcp-server.cjs"), join(this.outside, "mcp.log")];
      base.mcp_servers = { desk: { command: process.execPath, args, required: true, startup_timeout_sec: 60 } };
    }
    this.write(join(this.codexHome, "config.toml"), stringify(mergeTables(base, config)));
    this.write(join(this.codexHome, "preflight.toml"), stringify(settings));
  }

  /** The program and arguments that start `program` in this test environment. */
  buildCommandLine(program: string, args: string[]): [string, string[]] {
    const [first = program, ...rest] = [...this.launcher, program, ...args];
    return [first, rest];
  }

  /** Resolves a path against the workspace, and refuses one that leaves the test environment. */
  resolvePath(path: string): string {
    const resolved = resolve(this.workspace, path);
    if (!resolved.startsWith(`${this.root}/`)) throw new Error(`${path} is outside the test environment`);
    return resolved;
  }

  write(path: string, content: string, mode?: number): void {
    writeFile(this.resolvePath(path), content, mode);
  }

  exists(path: string): boolean {
    return existsSync(this.resolvePath(path));
  }

  /** A file's text, or undefined if there is none. */
  read(path: string): string | undefined {
    return this.exists(path) ? readFileSync(this.resolvePath(path), "utf8") : undefined;
  }

  /** Restores the fixtures and clears the trace. Processes and CODEX_HOME are unchanged. */
  reset(): void {
    removeFixtures(this.root);
    createFixtures(this.root, this.env);
    this.trace.clear();
  }

  onDispose(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
  }

  /** Ends every process of this test environment and removes its files. */
  async dispose(): Promise<void> {
    await Promise.all(this.cleanups.splice(0).map((cleanup) => cleanup()));
    this.model.close();
    this.reviewer.close();
    await removeTemporaryDirectory(this.root);
  }
}

/** Runs `callback` in a new test environment, and disposes of it whatever happens. */
export async function withTestEnvironment<T>(
  options: TestEnvironmentOptions,
  callback: (environment: TestEnvironment) => Promise<T>,
): Promise<T> {
  const environment = await TestEnvironment.create(options);
  try {
    return await callback(environment);
  } finally {
    await environment.dispose();
  }
}
