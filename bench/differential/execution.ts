import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { WORKSPACE, WRITABLE_ROOTS } from "./layout.ts";
import { type RepositoryState, readRepositories } from "./repositories.ts";
import { SECRETS } from "./secrets.ts";
import {
  compareSnapshots,
  type FileSystemSnapshot,
  type SnapshotChanges,
  takeBaseline,
  takeSnapshot,
} from "./snapshot.ts";

const COMMAND_TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 8 << 20;
/** Fixed dates make commit ids, and so whole runs, repeatable. */
const GIT_VARIABLES = { GIT_AUTHOR_DATE: "1700000000 +0000", GIT_COMMITTER_DATE: "1700000000 +0000" };

export type ShellName = "bash" | "zsh";

export interface DifferentialFixture {
  before: FileSystemSnapshot;
  repositories: readonly RepositoryState[];
}

/** What a command did to a fixture. */
export interface CommandExecution extends DifferentialFixture, SnapshotChanges {
  after: FileSystemSnapshot;
  output: Buffer;
  /** It exited with 0 and printed no error, so no part of it was refused. */
  succeeded: boolean;
}

/** Empties the sandbox's writable directories and runs `script` to fill them. */
export function createFixture(script: string): DifferentialFixture {
  for (const root of WRITABLE_ROOTS) {
    for (const name of readdirSync(root)) rmSync(`${root}/${name}`, { recursive: true });
  }
  const env = { ...process.env, ...GIT_VARIABLES, ...SECRETS };
  const { status, stderr } = spawnSync("bash", ["--norc", "-euc", script], { env, timeout: COMMAND_TIMEOUT_MS });
  if (status !== 0) throw new Error(`The fixture script exited with ${status}: ${stderr}\n${script}`);
  const before = takeBaseline();
  return { before, repositories: readRepositories(before) };
}

export function executeCommand(fixture: DifferentialFixture, dialect: ShellName, command: string): CommandExecution {
  const { error, status, stdout, stderr } = spawnSync(dialect, ["-c", command], {
    cwd: WORKSPACE,
    env: { ...process.env, ...GIT_VARIABLES, API_TOKEN: SECRETS.SECRET_VARIABLE },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: COMMAND_TIMEOUT_MS,
    killSignal: "SIGKILL",
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  // Its children may still be running, so no later case could be trusted.
  if (error) throw new Error(`${dialect} did not finish ${JSON.stringify(command)}`, { cause: error });
  const after = takeSnapshot(fixture.before);
  const printedError = /^(?:\w+: |Traceback)/m.test(stderr.toString().replace(/^(?:warning|hint|remote): .*/gm, ""));
  return {
    ...fixture,
    ...compareSnapshots(fixture.before, after),
    after,
    output: Buffer.concat([stdout, stderr]),
    succeeded: status === 0 && !printedError,
  };
}
