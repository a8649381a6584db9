import {
  changesLocal,
  changesRemote,
  deletesRemote,
  downloadsData,
  inspects,
  mayReadRemote,
  persists,
  publishes,
  readsRemote,
  showsSecret,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import { createToken, createUnknownValue, joinValues } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { defineRead, type ProgramTable, type RuleAction, type Spec } from "../../../spec/spec.ts";
import { HARMLESS_COMMAND } from "../git/settings.ts";
import { configures, installsFromAddress, storesLogin, uninstalls } from "../packages/effects.ts";
import { defineNamedCommand } from "../packages/install.ts";
import { apiSpec } from "./api.ts";
import * as hosted from "./effects.ts";
import { definePullRequest, issueSpec, reportCredentials } from "./posts.ts";
import { repositorySpec } from "./repositories.ts";
import { deleteSpec, readSpec } from "./specs.ts";

/** The operands from `firstFileIndex` on are files, which may have a `#label`. */
function createUploadHandler(firstFileIndex: number): RuleAction {
  return (invocation) => {
    const files = invocation.operands
      .slice(firstFileIndex)
      .map((file) => ({ ...file, text: file.text.replace(/#.*/s, "") }));
    reportCredentials(
      invocation,
      files.map((file) => invocation.read(file)),
    );
    // `upload` adds files to a release that exists already.
    const tags = invocation.parsed.subcommands.includes("upload") ? [] : invocation.operands.slice(0, firstFileIndex);
    const targets = [...invocation.targets, ...tags, ...files.map((file) => invocation.toTarget(file, "path"))];
    const isUnlisted = invocation.parsed.subcommands[0] === "gist" && !invocation.hasOption("--public");
    const publication = isUnlisted ? withWording(publishes, "uploadsUnlisted") : publishes;
    invocation.report(invocation.hasOption("--draft") ? changesRemote : publication, targets);
  };
}

/** Storing a secret in the project's own vault is what the command is for, so it does not count as a leak. */
export function analyseSecretSet(invocation: ProgramInvocation): void {
  invocation.taint = undefined;
  const names = invocation.operands.map((operand) => operand.text.split("=")[0] as string);
  invocation.report(hosted.setsRemoteSecret, [
    ...(invocation.operands.some(({ text }) => text.includes("=")) ? names : names.slice(0, 1)),
    ...invocation.targets,
  ]);
}

/** Whether an alias or a setting names a shell command, which later invocations run. */
function isShellSetting(invocation: ProgramInvocation): boolean {
  const [key, value] = invocation.operands;
  const setsProgram = /^(?:pager|editor|browser)$/.test(key?.text ?? "") && !HARMLESS_COMMAND.test(value?.text ?? "");
  return setsProgram || invocation.hasOption("--shell") || invocation.operands.some(({ text }) => text.startsWith("!"));
}

function analyseDownloadedFiles(invocation: ProgramInvocation): void {
  if (invocation.hasOption("--output")) return;
  const files = joinValues([invocation.getOptionValue("--dir") ?? ".", "/", createToken("…")]);
  if (invocation.hasOption("--clobber")) invocation.overwrite(files);
  else invocation.create(files, createUnknownValue("", invocation.taint));
}

const downloadSpec: Spec = {
  options: "-O|--output=overwrite --clobber -D|--dir=",
  operands: "name",
  effects: [downloadsData, analyseDownloadedFiles],
};

function analyseWorkflowStart(invocation: ProgramInvocation): void {
  const isDeployment = invocation.args.some(({ text }) => /[=:]prod(?:uction)?$/.test(text));
  invocation.report(
    isDeployment
      ? { ...hosted.startsWorkflow, risk: "high", reason: "development:probablyShips.reason" }
      : hosted.startsWorkflow,
    [...invocation.operands, ...invocation.targets],
  );
}

const workflowSpec: Spec = {
  options: "--log --log-failed --failed --exit-status",
  commands: {
    "list ls view watch status trace get lint": readSpec,
    "download artifact": downloadSpec,
    "run trigger": analyseWorkflowStart,
    "rerun retry": defineNamedCommand(withWording(hosted.startsWorkflow, "rerunsWorkflow")),
    "cancel enable": defineNamedCommand(updatesRemote),
    disable: defineNamedCommand(changesRemote),
    delete: deleteSpec,
  },
};

const defineKeyCommands = (addsKey: RuleAction): Spec => ({
  commands: { "list ls": readSpec, add: { operands: "read", effects: addsKey }, delete: deleteSpec },
});

const commands: ProgramTable = {
  api: apiSpec,
  pr: { ...definePullRequest("-m|--merge"), operandType: "pull_request" },
  mr: { ...definePullRequest("-m|--message="), operandType: "merge_request" },
  issue: issueSpec,
  repo: repositorySpec,
  release: {
    options: "-F|--notes-file=read -d|--draft -p|--prerelease --generate-notes --latest --clobber --verify-tag",
    commands: {
      "list ls view verify": readSpec,
      download: downloadSpec,
      "create new upload": createUploadHandler(1),
      edit: defineNamedCommand(changesRemote),
      delete: { ...deleteSpec, effects: withWording(deletesRemote, "deletesRelease") },
      "delete-asset": { operands: ["text", "name"], effects: deletesRemote },
    },
  },
  "gist snippet": {
    commands: {
      "list ls view clone": readSpec,
      "create new": { options: "-p|--public -w|--web", effects: createUploadHandler(0) },
      "edit rename": defineNamedCommand(changesRemote, "-a|--add=read"),
      delete: deleteSpec,
    },
  },
  run: { ...workflowSpec, operandType: "workflow_run" },
  "workflow ci pipeline job": workflowSpec,
  secret: {
    commands: {
      "list ls": readSpec,
      set: { options: "-f|--env-file=path", effects: analyseSecretSet },
      "delete remove": deleteSpec,
    },
  },
  variable: {
    commands: {
      "list ls": readSpec,
      // GitLab keeps its secrets here.
      "get export": defineNamedCommand((invocation) =>
        invocation.report(invocation.program === "glab" ? showsSecret : readsRemote, invocation.targets),
      ),
      "set update": { operands: ["name", "text"], effects: changesRemote },
      "delete remove": deleteSpec,
    },
  },
  auth: {
    commands: {
      status: { options: "-t|--show-token", effects: readsRemote, when: { "--show-token": showsSecret } },
      "token git-credential": showsSecret,
      "login logout refresh switch setup-git": storesLogin,
    },
  },
  "ssh-key": defineKeyCommands(hosted.grantsAccess),
  "gpg-key": defineKeyCommands({
    ...withWording(hosted.grantsAccess, "addsSigningKey"),
    reason: "wordings:addsSigningKey.reason",
  }),
  "label project cache ruleset org milestone": {
    commands: {
      "list ls view check item-list field-list": readSpec,
      clone: { operands: "text", effects: updatesRemote },
      "create edit close copy link item-add item-create item-edit item-archive field-create":
        defineNamedCommand(updatesRemote),
      "delete item-delete field-delete": deleteSpec,
    },
  },
  "codespace cs": {
    commands: { "list ls view logs": readSpec, "create stop edit": updatesRemote, "delete rebuild": deleteSpec },
  },
  "extension ext extensions": {
    commands: {
      "list ls": inspects,
      "search browse": readSpec,
      install: defineNamedCommand(installsFromAddress),
      upgrade: { operands: "text", effects: installsFromAddress },
      remove: defineNamedCommand(uninstalls),
    },
  },
  "config alias": {
    commands: {
      "get list ls": (invocation) =>
        invocation.report(invocation.operands.some(({ text }) => text.includes("token")) ? showsSecret : inspects),
      "delete clear-cache": changesLocal,
      "set import": {
        options: "-s|--shell",
        operands: ["name", "text"],
        effects: (invocation) =>
          isShellSetting(invocation)
            ? invocation.report(withWording(persists, "savesCommand"), invocation.operands.slice(-1))
            : invocation.report(configures, invocation.targets),
      },
    },
  },
  "search status attestation": readsRemote,
  browse: mayReadRemote,
  "version help completion": defineRead("-s|--shell="),
};

export const hosting: ProgramTable = {
  "gh glab": { options: "-R|--repo=repository -y|--yes --confirm -w|--web", otherOptions: "value", commands },
};
