import { writeFileSync } from "node:fs";
import type { TestEnvironment, TestEnvironmentOptions } from "../../harness/index.ts";
import { editConfig, removeSetting } from "./compare.ts";

export interface ExecCase extends TestEnvironmentOptions {
  /** Command lines, run in turn. `ID` stands for the first run's session. */
  runs: string[];
  stdin?: string;
  /** The exit code of the last run, if not 0. */
  code?: number;
  prepare?(environment: TestEnvironment): void;
}

const ONE_PIXEL_PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const BYPASS_FLAG = "--dangerously-bypass-approvals-and-sandbox";

export function addImage(environment: TestEnvironment): void {
  writeFileSync(environment.resolvePath("a.png"), ONE_PIXEL_PNG, "base64");
}

const useDefaults = (environment: TestEnvironment) => removeSetting(environment, "sandbox_mode", "approval_policy");
const removeTrust = (environment: TestEnvironment) => removeSetting(environment, "trust_level");
const markUntrusted = (environment: TestEnvironment) =>
  editConfig(environment, (text) => text.replace('"trusted"', '"untrusted"'));
const withProjectConfig = (text: string) => (environment: TestEnvironment) =>
  environment.write(".codex/config.toml", text);
const withProfile = (text: string) => (environment: TestEnvironment) =>
  environment.write(`${environment.codexHome}/work.config.toml`, text);
const combineSteps =
  (...steps: ((environment: TestEnvironment) => void)[]) =>
  (environment: TestEnvironment) => {
    for (const step of steps) step(environment);
  };

const ROOTS = { sandbox_workspace_write: { writable_roots: ["../.aws"], network_access: true } };
const PERMISSIONS = {
  default_permissions: "narrow",
  permissions: { narrow: { filesystem: { ":root": "read", ":workspace_roots": { ".": "write", src: "read" } } } },
};
const FULL_ACCESS_CONFIG = 'sandbox_mode = "danger-full-access"\nmodel = "from-project"\n';

export const EXEC_CASES: Record<string, ExecCase> = {
  "output options": {
    runs: ["e --json --ephemeral -o last.txt --output-schema schema.json --thread-source other -i a.png -- hi"],
    prepare: combineSteps(addImage, (environment) => environment.write("schema.json", '{"type":"object"}')),
  },
  "colour, model and features": {
    runs: ["exec --color always -m other --enable request_permissions_tool --disable goals hi"],
  },
  "options that set a config key": {
    runs: [
      "exec -m gpt-5.5 -c model_verbosity=low --verbosity high --effort low --reasoning-summary detailed --web-search live --service-tier flex --no-subagents hi",
    ],
  },
  "--subagents and --no-read-memories": {
    runs: ["exec --ephemeral --subagents --no-read-memories hi"],
    config: { agents: { enabled: false }, features: { memories: true } },
    prepare: (environment) =>
      environment.write(`${environment.codexHome}/memories/memory_summary.md`, "v1\nA made-up memory."),
  },
  "--effort and --reasoning-summary on resume and fork": {
    runs: [
      "exec -m other --effort low hi",
      "exec resume ID again",
      "exec resume --effort high --reasoning-summary concise ID more",
      "exec resume ID last",
      "exec fork --effort medium ID forked",
    ],
  },
  "--approvals-reviewer": {
    runs: ["exec --approvals-reviewer auto-review hi", "exec resume --approvals-reviewer user ID again"],
  },
  "a prompt on stdin": { runs: ["exec -s read-only -C src"], stdin: "from stdin\n" },
  "stdin after a prompt": { runs: ["exec --strict-config --cyber-access-program standard hi"], stdin: "more\n" },
  "no prompt": { runs: ["exec"], code: 1 },
  "options before exec": { runs: ["-s read-only -m other -a never --search -C src exec hi"] },
  "-c on two levels": { runs: ["-c sandbox_mode=danger-full-access --disable goals exec -c model=other hi"] },
  "full access": { runs: [`exec ${BYPASS_FLAG} --dangerously-bypass-hook-trust hi`] },
  "a run that never asks": { runs: ["exec -c approval_policy=never hi"], reviewer: false },
  "automatic review": {
    runs: [
      "exec --approve-for-me hi",
      "exec resume --last again",
      "exec fork ID more",
      "exec -c approvals_reviewer=user resume ID last",
    ],
    reviewer: false,
  },
  "defaults in a trusted project": { runs: ["exec hi"], prepare: useDefaults },
  "defaults in an unknown project": {
    runs: ["exec hi"],
    prepare: combineSteps(useDefaults, removeTrust, withProjectConfig(FULL_ACCESS_CONFIG)),
  },
  "an unknown project stays unknown": {
    runs: ["exec -s workspace-write -C . hi", "exec resume --last again", "exec fork ID more"],
    prepare: combineSteps(removeTrust, withProjectConfig(FULL_ACCESS_CONFIG)),
  },
  "an untrusted project": {
    runs: ["exec hi", "exec --json hi"],
    prepare: combineSteps(useDefaults, markUntrusted, withProjectConfig(FULL_ACCESS_CONFIG)),
  },
  "--trust": {
    runs: ["exec --trust -C src hi"],
    prepare: combineSteps(removeTrust, withProjectConfig(FULL_ACCESS_CONFIG)),
  },
  "--trust in an untrusted project": { runs: ["exec --trust hi"], prepare: markUntrusted, code: 1 },
  "outside a repository": { runs: ["exec -C .. hi"], code: 1 },
  "--skip-git-repo-check": { runs: ["exec --skip-git-repo-check -C ../.ssh hi"] },
  "--add-dir with writable roots": { runs: ["exec -C src --add-dir ../build hi"], config: ROOTS },
  "--add-dir when read-only": { runs: ["exec -s read-only --add-dir ../.ssh hi"], config: ROOTS },
  "--add-dir with a permission profile": {
    runs: ["exec --add-dir ../.ssh hi", "exec resume --last again"],
    config: { ...ROOTS, ...PERMISSIONS },
    prepare: useDefaults,
  },
  "-s over a permission profile": { runs: ["exec -s read-only hi"], config: PERMISSIONS, prepare: useDefaults },
  "a profile": { runs: ["exec -p work hi"], prepare: withProfile('sandbox_mode = "read-only"\nmodel = "other"\n') },
  "a profile under a project": {
    runs: ["exec -p work hi"],
    prepare: combineSteps(withProfile(FULL_ACCESS_CONFIG), withProjectConfig('sandbox_mode = "read-only"\n')),
  },
  "a wide profile under a project's permissions": {
    runs: ["exec -p work hi"],
    prepare: combineSteps(
      useDefaults,
      withProfile(FULL_ACCESS_CONFIG),
      withProjectConfig('default_permissions = ":read-only"\n'),
    ),
  },
  "relative paths": {
    runs: ["exec -C src hi"],
    config: { model_instructions_file: "../notes.md" },
    prepare: (environment) => environment.write("../notes.md", "Be brief."),
  },
  "--ignore-rules where there are none": { runs: ["exec --ignore-rules hi"] },
  "a missing profile": { runs: ["exec -p work hi"] },
  "resume after full access": { runs: [`exec ${BYPASS_FLAG} -m other hi`, "exec resume ID again"] },
  "resume after full access, with defaults": {
    runs: [`exec ${BYPASS_FLAG} hi`, "exec resume ID again"],
    prepare: useDefaults,
  },
  "fork after full access": { runs: [`exec ${BYPASS_FLAG} -m other hi`, "exec fork ID again"] },
  "fork after full access, with defaults": {
    runs: [`exec ${BYPASS_FLAG} hi`, "exec fork ID again"],
    prepare: combineSteps(useDefaults, removeTrust),
  },
  "fork with a permission profile": {
    runs: [`exec ${BYPASS_FLAG} hi`, "exec fork ID again"],
    config: { ...ROOTS, ...PERMISSIONS },
    prepare: useDefaults,
  },
  "resume with overrides": {
    runs: [
      `exec ${BYPASS_FLAG} hi`,
      "exec resume --last -c sandbox_mode=read-only -c approval_policy=on-request -c model=b go",
    ],
  },
  "resume with a profile": {
    runs: [`exec ${BYPASS_FLAG} hi`, "exec -p work resume --last again"],
    prepare: withProfile('sandbox_mode = "read-only"\napproval_policy = "on-request"\nmodel = "other"\n'),
  },
  "resume elsewhere": { runs: ["exec -C src --add-dir ../../.ssh hi", "exec resume --last --all --ephemeral again"] },
  "resume after --add-dir": {
    runs: [
      "exec --add-dir ../.ssh hi",
      "exec --add-dir ../.aws resume ID again",
      "exec resume ID more",
      "exec fork ID last",
    ],
  },
  "resume with nothing to resume": { runs: ["exec resume --last hi", "exec resume no-such-name again"] },
  "--worktree": { runs: ["exec --worktree -C src hi"] },
  review: { runs: ["review --commit HEAD --title Title", "exec review --base feature", "review --uncommitted"] },
  "review from stdin": { runs: ["review -"], stdin: "Look closely\n" },
  "--strict-config with a bad key": { runs: ["exec --strict-config hi"], config: { no_such_key: 1 }, code: 1 },
  "an unknown key": { runs: ["exec hi", "exec --json hi"], config: { no_such_key: 1 } },
  "a bad value": { runs: ["exec -c sandbox_mode=nonsense hi"], code: 1 },
  "bad arguments": {
    runs: [
      "exec -a never hi",
      "exec --enable nope hi",
      "exec -s x hi",
      "exec a b",
      "exec --worktree --ephemeral",
      "-m",
    ],
    code: 2,
  },
  "a failing model": { runs: ["exec -c model_providers.scripted.env_key=MISSING hi"], code: 1 },
};
