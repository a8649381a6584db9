import {
  changesRemote,
  changesSystem,
  deletesData,
  deletesRemote,
  destroysRemote,
  editsFiles,
  inspects,
  listens,
  mayReadRemote,
  processesText,
  readsRemote,
  showsSecret,
  withWording,
} from "../../model/effects.ts";
import { getHomeDirectory } from "../../runtime/frame.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable, Spec } from "../../spec/spec.ts";
import {
  changesAccess,
  changesSettings,
  inspectsLocally,
  issuesKey,
  outputsDecrypted,
  readsSecret,
  revokesAccess,
  signsIn,
  stopsRemote,
  storesSecret,
} from "./effects.ts";

function defineNamedCommand(effects: Spec["effects"]): Spec {
  return { operands: "name", effects };
}

/** The first operand is the entry; the rest are values, which the report does not repeat. */
const changeStoreSpec = defineNamedCommand(withWording(storesSecret, "changesSecretStore"));

const copiesSecret = withWording(showsSecret, "copiesSecretToClipboard");
const mayShowSecrets = withWording(showsSecret, "mayShowSecrets");

function analyseEntryOutput(invocation: ProgramInvocation): void {
  invocation.report(invocation.hasOption("--clip") ? copiesSecret : mayShowSecrets);
}

const changesLocalStore = withWording(changesSettings, "changesSecretStore");

const storeSpec: Spec = {
  effects: (invocation) =>
    invocation.report(
      storesSecret,
      invocation.operands.slice(0, 1).map((name) => name.text.split("=")[0]),
    ),
};

/** Passes secrets to a child command without printing them. */
function runWithSecrets(invocation: ProgramInvocation): void {
  const command = invocation.getOptionValue("--command");
  invocation.report(withWording(readsRemote, "injectsSecrets"));
  if (command) invocation.runShell(command);
  else invocation.run(invocation.operands.slice(invocation.parsed.separator ?? 0));
}

const injectSpec: Spec = { options: "--command=", effects: runWithSecrets };

const vault: Spec = {
  options: `-address|--address= -namespace|--namespace= -format|--format= -field|--field= -mount|--mount=name -method=
    -path=name -version= -versions= -policy= -ttl= -role= -mode= -prefix -force|-f -self -accessor -detailed -dev
    -tls-skip-verify -output-curl-string -config=use -h|-help|--help`,
  help: "--help",
  wordOptions: true,
  dryRun: "-output-curl-string",
  commands: {
    version: inspects,
    "status list path-help": defineNamedCommand(readsRemote),
    "read unwrap": defineNamedCommand(readsSecret),
    "write patch": storeSpec,
    delete: defineNamedCommand(deletesRemote),
    login: signsIn,
    "server agent": listens,
    print: showsSecret,
    seal: stopsRemote,
    kv: {
      commands: {
        list: defineNamedCommand(readsRemote),
        get: defineNamedCommand(readsSecret),
        "put patch rollback undelete": storeSpec,
        "delete destroy": defineNamedCommand(deletesRemote),
        metadata: {
          commands: {
            get: defineNamedCommand(readsRemote),
            "put patch": defineNamedCommand(changesRemote),
            delete: defineNamedCommand(deletesRemote),
          },
        },
      },
    },
    "token lease": {
      commands: {
        "lookup capabilities": readsRemote,
        create: issuesKey,
        renew: changesRemote,
        revoke: revokesAccess,
      },
    },
    "policy auth audit": {
      commands: {
        "list read": readsRemote,
        "write enable tune": defineNamedCommand(changesAccess),
        "delete disable": defineNamedCommand(revokesAccess),
      },
    },
    secrets: {
      commands: {
        list: readsRemote,
        "enable tune move": defineNamedCommand(changesRemote),
        disable: defineNamedCommand(destroysRemote),
      },
    },
    operator: {
      commands: {
        "seal step-down": stopsRemote,
        "unseal rotate": changesRemote,
        "init rekey generate-root": issuesKey,
      },
    },
  },
};

const entryCommands: ProgramTable = {
  "list ls": readsRemote,
  "get download": defineNamedCommand(readsSecret),
  set: storeSpec,
  "create edit upload": { effects: withWording(storesSecret, "changesSecretStore") },
  "delete rm remove unset": defineNamedCommand(deletesRemote),
};

const decryptSpec: Spec = {
  effects: (invocation) => {
    invocation.report(outputsDecrypted, invocation.operands);
    if (invocation.hasOption("--in-place")) for (const file of invocation.operands) invocation.edit(file);
  },
};

function analyseEncrypt(invocation: ProgramInvocation): void {
  invocation.report(processesText);
  for (const file of invocation.operands) invocation[invocation.hasOption("--in-place") ? "edit" : "use"](file);
}

export const secretStores: ProgramTable = {
  "vault bao": vault,
  "op bw doppler infisical": {
    options: "--reveal --plain --raw --no-file --no-masking -y|--yes -n|--no-newline -o|--out-file=overwrite -h|--help",
    otherOptions: "value",
    help: "--help",
    commands: {
      ...entryCommands,
      // Bitwarden takes the type of object first.
      get: { operands: "text", effects: (invocation) => invocation.report(readsSecret, invocation.operands.slice(-1)) },
      // Bitwarden lists whole items, passwords included.
      "list ls": (invocation) =>
        invocation.program === "bw"
          ? invocation.report(readsSecret)
          : invocation.report(readsRemote, invocation.operands),
      "read inject export unlock": defineNamedCommand(readsSecret),
      "item document": { commands: entryCommands },
      secrets: { commands: entryCommands, effects: readsSecret, when: { "--only-names": readsRemote } },
      "vault projects configs account user": {
        commands: { ...entryCommands, "get download": readsRemote, "create edit": defineNamedCommand(changesRemote) },
        effects: readsRemote,
      },
      run: injectSpec,
      "whoami me status sync": readsRemote,
      "signin login": signsIn,
      "signout logout lock setup init": changesSettings,
    },
  },
  "aws-vault chamber": {
    otherOptions: "value",
    commands: {
      exec: {
        effects: (invocation) =>
          invocation.parsed.separator === undefined
            ? invocation.report(readsSecret, invocation.operands)
            : runWithSecrets(invocation),
      },
      "list ls history": (invocation) =>
        invocation.report(invocation.program === "aws-vault" ? inspectsLocally : mayReadRemote),
      "read export env": defineNamedCommand(readsSecret),
      write: storeSpec,
      rotate: changeStoreSpec,
      // `aws-vault` keeps its credentials in a local keyring.
      add: defineNamedCommand({
        ...withWording(changesSystem, "changesSecretStore"),
        reason: "infrastructure:why.changesSecrets",
      }),
      delete: defineNamedCommand(deletesRemote),
      remove: defineNamedCommand(withWording(deletesData, "deletesStoredData")),
    },
  },
  "pass gopass": {
    options: "-c|--clip",
    otherOptions: "switch",
    effects: inspects,
    commands: {
      "ls list find search version": inspects,
      show: { ...defineNamedCommand(showsSecret), when: { "--clip": copiesSecret } },
      grep: mayShowSecrets,
      otp: { effects: mayShowSecrets, commands: { "insert append": changesLocalStore, "*": analyseEntryOutput } },
      "*": (invocation) =>
        invocation.args.length === 1 &&
        !invocation.hasOption("--clip") &&
        !/^(?:audit|fsck|recipients|config|setup)$/.test(invocation.operands[0]?.text ?? "")
          ? invocation.report(showsSecret, invocation.operands)
          : analyseEntryOutput(invocation),
      "insert add edit generate init mv cp": changesLocalStore,
      // For `pass`, these are names of entries.
      "new create": (invocation) =>
        invocation.report(invocation.program === "gopass" ? changesLocalStore : mayShowSecrets),
      mounts: {
        effects: (invocation) => invocation.report(invocation.program === "gopass" ? inspects : mayShowSecrets),
        commands: { "add remove": changesLocalStore },
      },
      sync: changesRemote,
      "rm remove delete": defineNamedCommand(deletesData),
      git: {
        raw: true,
        effects: (invocation) =>
          invocation.run([
            "git",
            "-C",
            `${getHomeDirectory(invocation.frame)}/.password-store`,
            ...invocation.operands,
          ]),
      },
    },
  },
  // The registry maps `docker-credential-*` and `git-credential-*` to this entry.
  "credential-helper": {
    otherOptions: "value",
    commands: { "get fill": showsSecret, "store erase": changesSettings, "list version": inspects },
  },
  keyring: {
    commands: {
      get: { operands: ["name", "text"], effects: showsSecret },
      set: changesSettings,
      del: { operands: ["name", "text"], effects: deletesData },
    },
  },
  "kubelogin aws-iam-authenticator": { otherOptions: "value", commands: { "get-token token": showsSecret } },
  "gke-gcloud-auth-plugin": { options: "--version", effects: showsSecret, when: { "--version": inspects } },
  "secret-tool": {
    otherOptions: "switch",
    commands: {
      "lookup search": showsSecret,
      store: changesLocalStore,
      clear: withWording(deletesData, "deletesStoredData"),
    },
  },
  sops: {
    options: `-d|--decrypt -e|--encrypt -i|--in-place -r|--rotate --output=overwrite --extract= --input-type= --output-type=
      -a|--age= -p|--pgp= -k|--kms= --gcp-kms= --config=use --encrypted-regex= --set= -y|--yes`,
    operands: "text",
    effects: editsFiles,
    when: {
      "--decrypt": decryptSpec.effects ?? [],
      "--encrypt": analyseEncrypt,
      // Without `--in-place`, it prints the file, encrypted with a new key.
      "--rotate": (invocation) =>
        invocation.report(invocation.hasOption("--in-place --set") ? editsFiles : mayReadRemote),
    },
    commands: {
      decrypt: decryptSpec,
      encrypt: analyseEncrypt,
      "edit rotate updatekeys set unset": { operands: ["edit", "text"] },
      "exec-env exec-file": { operands: ["use", "shell"] },
    },
  },
};
