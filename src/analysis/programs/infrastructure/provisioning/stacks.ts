import {
  changesLocal,
  changesPackages,
  changesRemote,
  deletesRemote,
  editsFiles,
  inspects,
  installs,
  readsRemote,
  runsProjectCode,
  showsSecret,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import { acceptAnyOptions, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { changesSettings, destroysStack, readsSecret, signsIn } from "../effects.ts";
import {
  analyseDestroy,
  appliesPlan,
  editsState,
  importsResource,
  previewsInfrastructure,
  refreshesState,
} from "./terraform.ts";

const mayRunProjectCode = withWording(runsProjectCode, "mayRunProjectCode");

const readSpec: Spec = { otherOptions: "switch", effects: readsRemote, when: { "--show-secrets": readsSecret } };

const pulumi: Spec = {
  options: `-C|--cwd=cwd -s|--stack=name -y|--yes -f|--skip-preview --non-interactive --color= -v|--verbose= -j|--json
    --show-secrets --config-file= --preview-only -h|--help`,
  otherOptions: "value",
  dryRun: "--preview-only",
  dryRunEffects: [mayRunProjectCode, readsRemote],
  help: "--help",
  commands: {
    "version about": inspects,
    "whoami logs": readsRemote,
    "preview pre": [previewsInfrastructure, runsProjectCode],
    refresh: [refreshesState, mayRunProjectCode],
    "up update watch": { options: "-t|--target=name", effects: appliesPlan },
    "destroy down dn": {
      options: "-t|--target=name -x|--exclude= --exclude-protected",
      effects: analyseDestroy,
      when: { "--exclude --exclude-protected": withWording(destroysStack, "deletesResource") },
    },
    cancel: acceptAnyOptions(changesRemote, "name"),
    import: { ...acceptAnyOptions(importsResource, "name"), options: "--file=use -o|--out=overwrite" },
    state: {
      commands: {
        "delete rename move unprotect edit repair": {
          ...acceptAnyOptions(editsState, "name"),
          options: "--source= --dest=",
        },
      },
    },
    stack: {
      ...readSpec,
      commands: {
        "ls output history graph": readSpec,
        export: { ...readSpec, options: "--file=overwrite" },
        "select unselect tag": acceptAnyOptions(changesSettings),
        init: acceptAnyOptions(updatesRemote, "name"),
        "import rename": acceptAnyOptions(editsState, "name"),
        "rm remove": acceptAnyOptions(deletesRemote, "name"),
      },
    },
    config: {
      ...readSpec,
      commands: {
        get: (invocation) =>
          invocation.report(
            /pass|secret|token|key/i.test(invocation.operands[0]?.text ?? "")
              ? withWording(showsSecret, "mayShowSecrets")
              : inspects,
            invocation.operands,
          ),
        "set set-all rm rm-all cp refresh": editsFiles,
      },
    },
    "new install": installs,
    plugin: { commands: { ls: inspects, install: changesPackages, rm: changesLocal } },
    login: { options: "-l|--local", operands: "host", effects: signsIn, when: { "--local": changesSettings } },
    logout: changesSettings,
  },
};

export const stacks: ProgramTable = {
  pulumi,
  "cdk cdktf": {
    options: `-a|--app=shell -f|--force --all -e|--exclusively --hotswap --no-rollback --auto-approve -v|--verbose -q|--quiet
      --ci -O|--outputs-file=overwrite -h|--help --version`,
    otherOptions: "value",
    help: "--help",
    commands: {
      "synth synthesize ls list context doctor metadata": runsProjectCode,
      "diff plan drift output": [previewsInfrastructure, runsProjectCode],
      "init get": installs,
      "deploy apply watch bootstrap import rollback": { operands: "name", effects: appliesPlan },
      destroy: { operands: "name", effects: analyseDestroy },
      gc: deletesRemote,
    },
  },
};
