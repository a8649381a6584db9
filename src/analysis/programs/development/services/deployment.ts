import {
  changesLocal,
  changesRemote,
  deletesData,
  deletesRemote,
  destroysRemote,
  downloadsData,
  editsFiles,
  inspects,
  mayShowSecret,
  publishes,
  readsRemote,
  runsCode,
  runsProjectCode,
  showsSecret,
  updatesRemote,
  withWording,
} from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable } from "../../../spec/spec.ts";
import { reportDestructiveVerb } from "../../../spec/unknown-program.ts";
import { mayRunProjectCode } from "../dry-run.ts";
import { commits } from "../git/effects.ts";
import { grantsAccess } from "../hosting/effects.ts";
import { analyseSecretSet } from "../hosting/hosting.ts";
import { editsManifest, publishesPackage, storesLogin, withdraws } from "../packages/effects.ts";
import { defineNamedCommand, publishSpec } from "../packages/install.ts";
import { reportUnreadTask } from "../tasks/task.ts";
import { builds, checksSources, runsTests, scaffolds, serves } from "../tools/effects.ts";
import { analyseDatabaseReset, analyseMigrate, analyseRollback, runFrameworkSql } from "./database.ts";
import { readsDatabase } from "./effects.ts";
import {
  analyseDeploy,
  analyseRemoteRun,
  changeSpec,
  definePlatform,
  defineResource,
  defineSecretCommands,
  deleteSpec,
  destroySpec,
  localRunSpec,
  readSpec,
  showSecretSpec,
} from "./platform.ts";

/** Saves the service's secrets in a local file. */
function analyseSecretsPull(invocation: ProgramInvocation): void {
  invocation.report(withWording(showsSecret, "downloadsSecrets"), invocation.targets);
  invocation.overwrite(invocation.operands[0] ?? ".env.local");
}

function analyseSqlCommand(invocation: ProgramInvocation): void {
  const name = invocation.operands[0]?.text ?? invocation.targets[0]?.value ?? invocation.program;
  const isRemote = invocation.program === "heroku" || invocation.hasOption("--remote");
  runFrameworkSql(
    invocation,
    invocation.getOptionValue("--command"),
    invocation.getOptionValue("--file"),
    isRemote ? { name, type: "remote" } : undefined,
  );
}

export const deployment: ProgramTable = {
  "vercel vc": {
    ...definePlatform("-S|--scope=name -t|--token= --target=name --cwd=cwd --prebuilt", {
      "remove rm": deleteSpec,
      pull: analyseSecretsPull,
      env: defineSecretCommands({
        pull: analyseSecretsPull,
        // The other operands select the environment and the branch.
        "rm remove": { ...deleteSpec, operands: ["name", "text"] },
      }),
      "project projects": defineResource(destroySpec),
      "domains dns certs teams blob": defineResource(),
      alias: { ...defineResource(), operands: "name" },
      "*": (invocation) =>
        /^\.|\/|^(?:dist|build|out|public)\b/.test(invocation.operands[0]?.text ?? "")
          ? analyseDeploy(invocation)
          : invocation.run([`vercel-${invocation.operands[0]?.text}`, ...invocation.operands.slice(1)]),
    }),
    effects: analyseDeploy,
    when: { "-v": inspects },
  },
  "netlify ntl": definePlatform("-s|--site=name -d|--dir=path -p|--prod --build", {
    "sites:list functions:list watch": readSpec,
    "sites:create init": changeSpec,
    "sites:delete": destroySpec,
    "env:get env:list": showSecretSpec,
    "env:set env:import": analyseSecretSet,
    "env:unset env:delete blobs:delete": deleteSpec,
  }),
  "fly flyctl": definePlatform("-a|--app=app -c|--config=use --remote-only --detach", {
    launch: analyseDeploy,
    "releases doctor checks": readSpec,
    destroy: destroySpec,
    "apps app postgres pg mpg redis": defineResource(destroySpec),
    "machine machines m volumes volume vol certs ips": defineResource(),
    scale: { operands: "name", effects: changesRemote, commands: { show: readSpec, "count vm memory": changeSpec } },
    secrets: defineSecretCommands(),
    auth: { commands: { token: showsSecret, whoami: readSpec, "login logout": storesLogin } },
    tokens: defineResource(deleteSpec, { create: showSecretSpec, revoke: deleteSpec }),
    ssh: { commands: { console: { options: "-C|--command=", effects: analyseRemoteRun } } },
  }),
  heroku: definePlatform("-a|--app=app -r|--remote=name --confirm= -t|--tail", {
    "apps apps:info ps releases releases:info addons domains pg pg:info pg:backups pg:backups:download access auth:whoami":
      readSpec,
    "config config:get auth:token pg:credentials:url redis:credentials authorizations:create": showSecretSpec,
    "config:set config:add": analyseSecretSet,
    "config:unset config:remove domains:remove pg:backups:delete": deleteSpec,
    "apps:destroy destroy apps:delete pg:reset addons:destroy pg:backups:restore": destroySpec,
    "create apps:create ps:scale ps:restart ps:stop releases:rollback addons:create maintenance:on maintenance:off domains:add pg:backups:capture pg:push":
      changeSpec,
    "container:push container:release": analyseDeploy,
    "access:add keys:add": defineNamedCommand(grantsAccess),
    "git:remote": changesLocal,
    local: serves,
    "run run:detached": analyseRemoteRun,
    "pg:psql psql": { options: "-c|--command= -f|--file=", effects: analyseSqlCommand },
  }),
  firebase: definePlatform("-P|--project=name --only=name -r|--recursive --all-collections", {
    "projects:list apps:list functions:list functions:log database:get firestore:indexes hosting:channel:list":
      readSpec,
    "hosting:channel:deploy": analyseDeploy,
    "emulators:start": serves,
    "emulators:exec": { operands: "shell", effects: serves },
    "functions:delete hosting:channel:delete hosting:disable functions:secrets:destroy": deleteSpec,
    "firestore:delete database:remove": defineNamedCommand((invocation) =>
      invocation.report(
        invocation.hasOption("--all-collections") || invocation.operands[0]?.text === "/"
          ? destroysRemote
          : deletesRemote,
        invocation.targets,
      ),
    ),
    "firestore:databases:delete hosting:sites:delete": destroySpec,
    "database:set database:update database:push auth:import": changeSpec,
    "functions:secrets:set functions:config:set": analyseSecretSet,
    "functions:secrets:access functions:config:get login:ci auth:export": showSecretSpec,
  }),
  wrangler: definePlatform("-e|--env=name --name=name --project-name=name --remote --local --cwd=cwd", {
    publish: analyseDeploy,
    delete: deleteSpec,
    types: builds,
    secret: defineSecretCommands(),
    "deployments versions queues vectorize kv:key kv:namespace": defineResource(),
    "kv r2": { commands: { "key object bulk": defineResource(), "namespace bucket": defineResource() } },
    pages: {
      commands: {
        "deploy publish": analyseDeploy,
        dev: serves,
        "project deployment": defineResource(),
        secret: defineSecretCommands(),
      },
    },
    d1: defineResource(destroySpec, {
      execute: { options: "--command= --file=", effects: analyseSqlCommand },
      export: { options: "--output=overwrite", effects: readsRemote },
      migrations: { commands: { apply: analyseMigrate, list: readsDatabase, create: scaffolds } },
    }),
  }),
  railway: definePlatform("-s|--service=name -e|--environment=name -d|--detach", {
    init: updatesRemote,
    up: analyseDeploy,
    down: deleteSpec,
    delete: destroySpec,
    "variables vars": { effects: showsSecret, when: { "--set": changesRemote } },
    run: localRunSpec,
    ssh: analyseRemoteRun,
    "volume environment": defineResource(),
  }),
  "serverless sls sst": definePlatform("-s|--stage=name -f|--function=name", {
    remove: destroySpec,
    "package print diff": builds,
    offline: serves,
    invoke: { operands: "text", effects: changesRemote, commands: { local: runsProjectCode } },
    "secret secrets": defineSecretCommands({ list: showSecretSpec }),
  }),
  supabase: definePlatform("--project-ref=name --db-url= --linked --local --workdir=cwd --no-backup", {
    stop: { effects: withWording(changesLocal, "stopsLocalServices"), when: { "--no-backup": deletesData } },
    // It prints the local stack's keys.
    status: mayShowSecret,
    gen: readsDatabase,
    test: runsTests,
    db: {
      commands: {
        reset: analyseDatabaseReset,
        push: (invocation) =>
          invocation.hasOption("--local")
            ? analyseMigrate(invocation)
            : invocation.report(changesRemote, invocation.targets),
        "pull diff lint": { options: "-f|--file=", effects: readsDatabase },
        dump: { options: "-f|--file=overwrite", effects: readsRemote },
      },
    },
    "migration migrations": {
      commands: { "new squash": scaffolds, list: readsDatabase, "up repair": analyseMigrate, down: analyseRollback },
    },
    functions: defineResource(deleteSpec, { new: scaffolds, serve: serves, deploy: defineNamedCommand(analyseDeploy) }),
    projects: defineResource(destroySpec, { "api-keys": showSecretSpec }),
    "branches storage": defineResource(),
    secrets: defineSecretCommands(),
  }),
  sam: definePlatform("--stack-name=name --no-prompts", {
    sync: analyseDeploy,
    delete: destroySpec,
    validate: checksSources,
    local: runsProjectCode,
    "package publish": changeSpec,
  }),
  eas: definePlatform("--profile=name --branch=name --local", {
    build: { effects: changesRemote, when: { "--local": builds } },
    "submit update": analyseDeploy,
    "build:list build:view": readSpec,
  }),
  "hf huggingface-cli": definePlatform("--local-dir=create --repo-type=", {
    download: { operands: ["name", "text"], effects: downloadsData },
    "upload upload-large-folder": {
      operands: ["name", "readTree", "text"],
      effects: withWording(publishes, "publishesTo"),
    },
    "repo repo-files": defineResource(),
    auth: { commands: { whoami: readSpec, "login logout": storesLogin } },
  }),
  kamal: definePlatform("-d|--destination=name", {
    setup: analyseDeploy,
    remove: destroySpec,
    "details audit": readSpec,
  }),
  "surge gh-pages": {
    otherOptions: "value",
    operands: "name",
    effects: analyseDeploy,
    commands: { teardown: deleteSpec, "list whoami": readSpec },
  },
  "cap fastlane": acceptAnyOptions((invocation) => {
    const isDeployment = invocation.operands.some(({ text }) =>
      /^(?:deploy|release|beta|deliver|pilot|supply)/.test(text),
    );
    const words = [invocation.program, ...invocation.operands.map(({ text }) => text)].join(" ");
    if (isDeployment) invocation.report(changesRemote, invocation.operands);
    else if (/^fastlane (?:run )?match[ _]nuke\b/.test(words))
      invocation.report(deletesRemote, [], { program: "fastlane match nuke" });
    // Capacitor has the same program name as Capistrano.
    else if (/^cap (?:sync|copy|update|add|open|run|build)(?: ios| android|$)/.test(words))
      invocation.report(withWording(builds, "configuresBuild"));
    else if (invocation.program === "fastlane" && invocation.operands[0]?.text === "run") {
      invocation.report(runsCode, invocation.operands.slice(1, 2));
      invocation.recordUnknown("development:unknown.program");
      reportDestructiveVerb(invocation, invocation.operands);
    } else for (const lane of invocation.operands) reportUnreadTask(invocation, lane);
  }),
  "semantic-release release-it np": {
    ...publishSpec,
    options: "-d|--dry-run|--preview --ci --no-ci",
    commands: { "version changelog": { effects: publishesPackage, when: { "--print --no-push": editsFiles } } },
  },
  "standard-version bumpversion bump2version bump-my-version": {
    ...acceptAnyOptions(editsManifest),
    when: { "--first-release": [editsFiles, commits] },
    dryRun: "--dry-run",
    dryRunEffects: mayRunProjectCode,
  },
  changeset: {
    otherOptions: "value",
    effects: scaffolds,
    commands: { "add init": scaffolds, "version pre tag": editsManifest, status: inspects, publish: publishesPackage },
  },
  goreleaser: {
    otherOptions: "switch",
    effects: publishesPackage,
    when: { "--snapshot": builds },
    commands: {
      release: { effects: publishesPackage, when: { "--snapshot": builds } },
      build: builds,
      check: checksSources,
      init: scaffolds,
    },
  },
  "vsce ovsx jsr": {
    otherOptions: "value",
    commands: {
      package: builds,
      ls: inspects,
      publish: { ...publishSpec, operands: "text" },
      unpublish: defineNamedCommand(withdraws),
    },
  },
};
