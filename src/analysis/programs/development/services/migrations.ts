import { editsFiles, inspects, withWording } from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { installsPackages } from "../packages/effects.ts";
import {
  builds,
  checksSources,
  cleansBuild,
  deletesGenerated,
  editsSources,
  runsTests,
  scaffolds,
  serves,
} from "../tools/effects.ts";
import {
  analyseDatabaseCreate,
  analyseDatabaseDrop,
  analyseDatabaseReset,
  analyseDataChange,
  analyseForcedSchemaChange,
  analyseMigrate,
  analyseRollback,
  analyseSeed,
  runFrameworkSql,
} from "./database.ts";
import { readsDatabase } from "./effects.ts";

const CONNECTION_OPTIONS = "--url= -D|--database-url=  -e|--env= --config= -c=";

function defineMigrationTool(commands: ProgramTable, options = ""): Spec {
  return { otherOptions: "switch", options: `${CONNECTION_OPTIONS} ${options}`.trim(), commands };
}

const defineSchemaChange = (handler: (invocation: ProgramInvocation) => void): Spec => ({
  effects: handler,
  when: { "--sql --dry-run": readsDatabase },
});

export const alembicCommands: ProgramTable = {
  "upgrade stamp": defineSchemaChange(analyseMigrate),
  downgrade: defineSchemaChange((invocation) =>
    invocation.operands[0]?.text === "base" ? analyseDatabaseReset(invocation) : analyseRollback(invocation),
  ),
  "revision migrate merge init": { options: "-m|--message=", effects: scaffolds },
  "current history heads branches show check": readsDatabase,
};

export const entityFramework: Spec = defineMigrationTool(
  {
    database: {
      commands: {
        update: (invocation) =>
          invocation.operands[0]?.text === "0" ? analyseDatabaseReset(invocation) : analyseMigrate(invocation),
        drop: defineSchemaChange(analyseDatabaseDrop),
      },
    },
    migrations: {
      commands: {
        "add bundle": scaffolds,
        script: { options: "-o|--output=overwrite", effects: readsDatabase },
        remove: deletesGenerated,
        "list has-pending-model-changes": readsDatabase,
      },
    },
    dbcontext: { commands: { "list info script": readsDatabase, "scaffold optimize": scaffolds } },
  },
  "--connection= -p|--project= -s|--startup-project= --context=",
);

/** Subcommands of the tools that use generic verbs such as `up` and `down`. */
const genericCommands: ProgramTable = {
  "up migrate update apply run latest deploy setup up-to up-by-one baseline repair force":
    defineSchemaChange(analyseMigrate),
  "down down-to rollback rollback-count rollbackCount undo revert redo": defineSchemaChange(analyseRollback),
  "reset clean drop-all dropAll fresh refresh": analyseDatabaseReset,
  drop: analyseDatabaseDrop,
  "status info version validate history diff list lint inspect hash dump updateSQL update-sql": readsDatabase,
  "new create add generate init": scaffolds,
};

/** These take the driver and the address before the subcommand, and some put one dash before a long option. */
function analyseGenericCommand(invocation: ProgramInvocation): void {
  const subcommandIndex = invocation.operands.findIndex(({ text }) =>
    /^(?:up|down|drop|reset|redo|status|version|create|force|goto)(?:-|$)/.test(text),
  );
  if (subcommandIndex > 0)
    invocation.run([
      invocation.program,
      ...invocation.operands.slice(subcommandIndex),
      ...invocation.operands.filter(({ text }) => text.includes("://")).flatMap((url) => ["--url", url]),
    ]);
  else invocation.recordUnknown("shell:unknown.subcommand", { subcommand: invocation.operands[0]?.text ?? "" });
}

export const migrations: ProgramTable = {
  prisma: defineMigrationTool(
    {
      generate: builds,
      validate: checksSources,
      format: editsSources,
      init: scaffolds,
      studio: serves,
      "version debug": inspects,
      migrate: {
        commands: {
          "dev deploy resolve": {
            options: "-n|--name=",
            effects: analyseMigrate,
            when: { "--create-only": scaffolds },
          },
          reset: analyseDatabaseReset,
          "status diff": readsDatabase,
        },
      },
      db: {
        commands: {
          push: {
            effects: analyseMigrate,
            when: { "--force-reset": analyseDatabaseReset, "--accept-data-loss": analyseForcedSchemaChange },
          },
          pull: [readsDatabase, editsFiles],
          seed: analyseSeed,
          execute: {
            options: "--file=",
            effects: (invocation) => runFrameworkSql(invocation, undefined, invocation.getOptionValue("--file")),
          },
        },
      },
    },
    "--schema=use",
  ),
  alembic: defineMigrationTool(alembicCommands, "-n|--name= -x="),
  knex: defineMigrationTool(
    {
      "migrate:latest migrate:up migrate:unlock": analyseMigrate,
      "migrate:rollback migrate:down": { effects: analyseRollback, when: { "--all": analyseDatabaseReset } },
      "migrate:make seed:make init": scaffolds,
      "migrate:status migrate:list migrate:currentVersion": readsDatabase,
      "seed:run": analyseSeed,
    },
    "--knexfile=use --connection=",
  ),
  "sequelize sequelize-cli": defineMigrationTool({
    "db:migrate": analyseMigrate,
    "db:create": analyseDatabaseCreate,
    "db:migrate:undo db:seed:undo db:seed:undo:all": analyseRollback,
    "db:migrate:undo:all": analyseDatabaseReset,
    "db:drop": analyseDatabaseDrop,
    "db:seed db:seed:all": analyseSeed,
    "db:migrate:status": readsDatabase,
    "init migration:generate migration:create model:generate model:create seed:generate": scaffolds,
  }),
  "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm": defineMigrationTool(
    {
      "migration:run migration:up": analyseMigrate,
      "migration:revert migration:down": analyseRollback,
      "schema:sync schema:update": analyseForcedSchemaChange,
      "schema:drop schema:fresh migration:fresh": analyseDatabaseReset,
      "migration:show migration:list schema:log": readsDatabase,
      "migration:generate migration:create entity:create init": scaffolds,
      query: (invocation) => runFrameworkSql(invocation, invocation.operands[0]),
    },
    "-d|--dataSource=use",
  ),
  "drizzle-kit": defineMigrationTool({
    "generate up": scaffolds,
    migrate: analyseMigrate,
    "push push:pg push:mysql push:sqlite": { effects: analyseMigrate, when: { "--force": analyseForcedSchemaChange } },
    "pull introspect check export": readsDatabase,
    drop: editsFiles,
    studio: serves,
  }),
  "flyway liquibase dbmate sqitch node-pg-migrate": defineMigrationTool(
    genericCommands,
    "-url= -user= -password= -locations= -configFiles= -schemas= -cleanDisabled= -u=",
  ),
  "goose migrate": defineMigrationTool(
    { ...genericCommands, "*": analyseGenericCommand },
    "-database= -path= -source= -dir= -ext= -seq -all",
  ),
  "diesel sqlx atlas": defineMigrationTool({
    "migration migrate": { commands: genericCommands },
    "database db": { commands: { ...genericCommands, create: analyseDatabaseCreate } },
    schema: { commands: { ...genericCommands, apply: defineSchemaChange(analyseForcedSchemaChange) } },
    setup: analyseMigrate,
    "prepare print-schema": readsDatabase,
  }),
  "dotnet-ef": entityFramework,
  dbt: {
    otherOptions: "value",
    commands: {
      "run build seed snapshot": { effects: analyseDataChange, when: { "--full-refresh": analyseForcedSchemaChange } },
      test: runsTests,
      "compile parse docs ls list show source": acceptAnyOptions(readsDatabase),
      debug: acceptAnyOptions(withWording(readsDatabase, "getsInformation")),
      deps: installsPackages,
      clean: cleansBuild,
    },
  },
};
