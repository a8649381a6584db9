import {
  changesRemote,
  deletesRemote,
  destroysRemote,
  inspects,
  readsRemote,
  showsSecret,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import { joinValues } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { ProgramTable, RuleAction, Spec } from "../../../spec/spec.ts";
import { defineDryRun } from "../dry-run.ts";
import { analyseSecretSet } from "../hosting/hosting.ts";
import { configures, storesLogin } from "../packages/effects.ts";
import { defineNamedCommand } from "../packages/install.ts";
import { runInEnvironment } from "../packages/runner.ts";
import { builds, scaffolds, serves } from "../tools/effects.ts";
import { deploys, deploysToProduction } from "./effects.ts";

/** Specs shared by the CLIs of hosting platforms. */

export const readSpec = defineNamedCommand(readsRemote);
export const changeSpec = defineNamedCommand(changesRemote);
export const deleteSpec = defineNamedCommand(deletesRemote);
export const destroySpec = defineNamedCommand(destroysRemote);
export const showSecretSpec = defineNamedCommand(showsSecret);

export function analyseDeploy(invocation: ProgramInvocation): void {
  const isProduction =
    invocation.hasOption("--prod --production") ||
    invocation.targets.some(({ value }) => /^prod(?:uction)?$/.test(value));
  const isPreview = /^(?:netlify|ntl) deploy$/.test(invocation.name) && !invocation.hasOption("--prod-if-unlocked");
  invocation.report(isProduction ? deploysToProduction : isPreview ? withWording(deploys, "deploysPreview") : deploys, [
    ...invocation.targets,
    ...invocation.operands,
  ]);
}

/** Runs a command on one of the platform's machines. */
export function analyseRemoteRun(invocation: ProgramInvocation): void {
  const command = invocation.getOptionValue("--command") ?? joinValues(invocation.operands, " ");
  const name = invocation.targets[0]?.value ?? invocation.program;
  invocation.report(command.text ? withWording(updatesRemote, "runsOnPlatform") : changesRemote, invocation.targets);
  if (command.text) invocation.runShell(command, { executionHost: { name, type: "remote" } });
}

export const localRunSpec: Spec = {
  stopAtOperand: true,
  effects: [readsRemote, (invocation) => runInEnvironment(invocation)],
};

/** The common subcommands for one kind of resource. `removal` rates its deletion. */
export function defineResource(removal: Spec | RuleAction = deleteSpec, extraCommands: ProgramTable = {}): Spec {
  return {
    effects: readsRemote,
    commands: {
      "list ls get show info inspect status view tail logs download": readSpec,
      "add create new put set update rename restart stop start scale attach detach rollback deploy upload": changeSpec,
      "rm remove delete destroy unset": removal,
      ...extraCommands,
    },
  };
}

/** Settings that hold a service's keys and passwords. */
export function defineSecretCommands(extraCommands: ProgramTable = {}): Spec {
  return defineResource(deleteSpec, {
    "add set put import bulk update": analyseSecretSet,
    get: showSecretSpec,
    ...extraCommands,
  });
}

export function definePlatform(options: string, commands: ProgramTable): Spec {
  return {
    otherOptions: "value",
    options: `-y|--yes -f|--force --json --prod --production --debug --dry-run ${options}`,
    ...defineDryRun(),
    commands: {
      "login logout": storesLogin,
      "whoami status list ls logs log tail info inspect open": readSpec,
      "version help": inspects,
      "link unlink switch use": configures,
      init: scaffolds,
      build: builds,
      "dev serve start": serves,
      deploy: analyseDeploy,
      "rollback promote redeploy restart scale": changeSpec,
      ...commands,
    },
  };
}
