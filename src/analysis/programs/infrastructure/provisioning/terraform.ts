import {
  changesRemote,
  defineEffect,
  deletesRemote,
  editsFiles,
  inspects,
  interactive,
  mayReadRemote,
  mayShowSecret,
  readsRemote,
  runsCode,
  runsProjectCode,
  showsSecret,
  withWording,
} from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import {
  changesSettings,
  destroysStack,
  inspectsLocally,
  installsPlugins,
  recreatesResources,
  signsIn,
} from "../effects.ts";

export const plans = defineEffect("infrastructure:plans", "medium", "network_read");
export const appliesPlan = defineEffect("infrastructure:appliesPlan", "high", "network_write");
export const editsState = defineEffect("infrastructure:editsState", "high", "overwrite");

export const refreshesState = withWording(plans, "refreshesState");
/** For a tool that compares the configuration with its own record. */
export const previewsInfrastructure = withWording(plans, "previewsInfrastructure");
export const importsResource = { ...withWording(editsState, "importsResource"), reason: "effects:changesLocal.reason" };

/** Go programs take their options with one dash or two. */
function expandGoFlags(names: string): string {
  return names.replace(/(^|\s)-([\w-]+)/g, "$1-$2|--$2");
}

const STATE_OPTIONS = "-lock -lock-timeout= -state=use -state-out=overwrite -backup= -ignore-remote-version";
const PLAN_OPTIONS =
  expandGoFlags(`${STATE_OPTIONS} -var= -var-file=use -target=name -exclude= -replace=name -destroy -refresh -refresh-only
  -input -parallelism= -compact-warnings -json -concise`);

export function analyseDestroy(invocation: ProgramInvocation): void {
  if (invocation.hasOption("--target")) invocation.report(deletesRemote, invocation.targets);
  else if (invocation.targets.length > 0) invocation.report(destroysStack, invocation.targets);
  else invocation.report(withWording(destroysStack, "destroysManaged"), [invocation.toTarget(invocation.cwd, "path")]);
}

function analyseOutput(invocation: ProgramInvocation): void {
  const isUnmasked = invocation.hasOption("-json -raw") || invocation.operands.length > 0;
  const isSensitive = invocation.operands.some(({ text }) =>
    /pass|secret|token|key|credential|kubeconfig|connection/i.test(text),
  );
  // Without a name, `-json` prints every output, and masks none.
  const showsAll = invocation.hasOption("-json") && invocation.operands.length === 0;
  if (showsAll) invocation.report(withWording(showsSecret, "mayShowSecrets"));
  else if (isUnmasked && isSensitive) invocation.report(showsSecret, invocation.operands);
  else invocation.report(mayReadRemote);
  if (!isSensitive && invocation.operands.length > 0) invocation.report(withWording(mayShowSecret, "mayShowSecrets"));
}

const stateEditSpec: Spec = {
  options: expandGoFlags(
    `${STATE_OPTIONS} -dry-run -force -auto-approve -allow-missing -var= -var-file=use -input -config=`,
  ),
  dryRun: "-dry-run",
  operands: "name",
  effects: editsState,
};

const commands: ProgramTable = {
  // These start the provider plugins in the project's `.terraform` directory.
  "validate graph": { ...acceptAnyOptions(runsCode), options: expandGoFlags("-json") },
  "version providers modules metadata": {
    ...acceptAnyOptions(inspects),
    options: expandGoFlags("-json"),
  },
  fmt: {
    options: expandGoFlags("-check -diff -recursive -list -write"),
    effects: (invocation) => {
      const isWrite = !invocation.hasOption("-check") && invocation.getOptionValue("-write")?.text !== "false";
      for (const path of invocation.operands)
        invocation[isWrite && /\.(?:tf|tfvars|hcl)$/.test(path.text) ? "edit" : "list"](path);
      invocation.report(isWrite ? editsFiles : inspects);
    },
  },
  "init get": {
    options:
      expandGoFlags(`${STATE_OPTIONS} -upgrade -update -reconfigure -migrate-state -force-copy -backend -backend-config= -get -input
      -from-module= -plugin-dir= -lockfile= -json -var= -var-file=use`),
    effects: installsPlugins,
    also: { "-migrate-state -force-copy": editsState },
  },
  plan: {
    options: `${PLAN_OPTIONS} ${expandGoFlags("-out=overwrite -detailed-exitcode -generate-config-out=create")}`,
    effects: plans,
  },
  refresh: { options: PLAN_OPTIONS, effects: refreshesState },
  apply: {
    options: `${PLAN_OPTIONS} ${expandGoFlags("-auto-approve")}`,
    operands: "use",
    effects: appliesPlan,
    when: { "-destroy": analyseDestroy, "-refresh-only": refreshesState },
    also: { "-replace": recreatesResources },
  },
  destroy: { options: `${PLAN_OPTIONS} ${expandGoFlags("-auto-approve -force")}`, effects: analyseDestroy },
  test: acceptAnyOptions(changesRemote),
  show: {
    // With a file, it reads no backend, but starts the provider plugins.
    ...acceptAnyOptions(
      (invocation) => invocation.report(invocation.operands.length > 0 ? inspectsLocally : mayReadRemote),
      "read",
    ),
    options: expandGoFlags("-json"),
    // JSON output masks no sensitive value.
    also: { "-json": withWording(showsSecret, "mayShowSecrets") },
  },
  output: { options: expandGoFlags("-json -raw -state=use"), effects: analyseOutput },
  console: acceptAnyOptions((invocation) => invocation.report(invocation.stdin ? runsCode : interactive)),
  import: { ...stateEditSpec, effects: importsResource },
  "force-unlock": {
    ...stateEditSpec,
    effects: { ...withWording(editsState, "unlocksState"), reason: "effects:changesRemote.reason" },
  },
  untaint: {
    ...stateEditSpec,
    effects: { ...withWording(editsState, "cancelsReplacement"), reason: "infrastructure:why.changesPlan" },
  },
  taint: {
    ...stateEditSpec,
    effects: { ...withWording(editsState, "marksForReplacement"), reason: "infrastructure:why.changesPlan" },
  },
  state: {
    commands: {
      "list show": acceptAnyOptions(readsRemote, "name"),
      pull: showsSecret,
      "rm mv push replace-provider": stateEditSpec,
    },
  },
  workspace: {
    commands: {
      "list show": inspects,
      "select new": acceptAnyOptions(changesSettings),
      delete: acceptAnyOptions(deletesRemote, "name"),
    },
  },
  login: { operands: "host", effects: signsIn },
  logout: changesSettings,
};

const GLOBAL_OPTIONS = `${expandGoFlags("-chdir=cwd -no-color -help -version")} -h -v`;

export const terraform: ProgramTable = {
  "terraform tofu": { options: GLOBAL_OPTIONS, wordOptions: true, help: "-help -h", commands },
  terragrunt: {
    options: `${GLOBAL_OPTIONS} -a|--all --non-interactive|--terragrunt-non-interactive --working-dir|--terragrunt-working-dir=cwd
      --config|--terragrunt-config=use --log-level|--terragrunt-log-level= --terragrunt-parallelism=
      --queue-include-dir|--terragrunt-include-dir= --queue-exclude-dir|--terragrunt-exclude-dir=`,
    help: "-help -h",
    // Its hooks and `run_cmd` calls run for any subcommand.
    before: (invocation) => void (invocation.parsed.subcommands.length > 0 && invocation.report(runsProjectCode)),
    commands: {
      ...commands,
      "run-all run stack": {
        commands,
        operands: "text",
        effects: (invocation) => invocation.run([invocation.program, ...invocation.operands]),
      },
      "apply-all": acceptAnyOptions(appliesPlan),
      "destroy-all": acceptAnyOptions(analyseDestroy),
      "hclfmt hcl": acceptAnyOptions(editsFiles),
    },
  },
  packer: {
    commands: {
      "version inspect": defineRead(undefined, "use"),
      validate: acceptAnyOptions(runsProjectCode),
      fmt: commands.fmt as Spec,
      "init plugins": acceptAnyOptions(installsPlugins),
      build: acceptAnyOptions(changesRemote),
    },
  },
  tfsec: {
    ...acceptAnyOptions(inspects),
    options: "--out=overwrite",
  },
  "checkov infracost terrascan": acceptAnyOptions(mayReadRemote),
};
