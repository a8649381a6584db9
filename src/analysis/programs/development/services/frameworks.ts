import { editsFiles, interactive, runsProjectCode, showsSecret } from "../../../model/effects.ts";
import { createLiteral, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { ProgramTable, Spec } from "../../../spec/spec.ts";
import { defineDryRun, mayRunProjectCode } from "../dry-run.ts";
import { clearsCache } from "../packages/effects.ts";
import { analyseRakeTasks } from "../tasks/goals.ts";
import { reportUnreadTask } from "../tasks/task.ts";
import { builds, checksSources, deletesGenerated, runsTests, scaffolds, serves } from "../tools/effects.ts";
import { checkServerExposure } from "../tools/exposure.ts";
import {
  analyseDatabaseCreate,
  analyseDatabaseDrop,
  analyseDatabaseReset,
  analyseForcedSchemaChange,
  analyseMigrate,
  analyseRollback,
  analyseSeed,
  createDatabaseHandler,
  runFrameworkSql,
} from "./database.ts";
import { deletesRecords, readsDatabase } from "./effects.ts";
import { alembicCommands } from "./migrations.ts";

const RECORD_DELETION_CALL =
  /(?:\.|::|->)(?:(?:delete|destroy)(?:_all|_by)?|truncate|drop_all|drop_table|forceDelete)\b/;

/** Analyses `source`, which runs with the application's models loaded. */
function runInApplication(invocation: ProgramInvocation, source: Value | undefined): void {
  const text = source && invocation.checkCode(source);
  if (text !== undefined && RECORD_DELETION_CALL.test(text)) createDatabaseHandler(deletesRecords)(invocation);
  if (source && text !== undefined && invocation.program !== "rails" && invocation.program !== "artisan")
    invocation.run(["python", "-c", source]);
  else if (source) invocation.recordUnknown("development:unknown.program");
  invocation.report(source ? runsProjectCode : interactive);
}

const analyseCustomCommand = (invocation: ProgramInvocation): void =>
  reportUnreadTask(invocation, invocation.operands[0] ?? createLiteral(""), invocation.operands.slice(1));

const django: Spec = {
  otherOptions: "switch",
  options: "--settings= --database= -v|--verbosity=",
  commands: {
    migrate: {
      effects: (invocation) =>
        invocation.operands[1]?.text === "zero" ? analyseRollback(invocation) : analyseMigrate(invocation),
      when: { "--plan --check": readsDatabase },
    },
    "flush reset_db reset_schema": analyseDatabaseReset,
    "makemigrations squashmigrations startapp startproject makemessages": {
      effects: scaffolds,
      when: { "--check --dry-run": checksSources },
    },
    "showmigrations sqlmigrate sqlflush inspectdb": readsDatabase,
    dumpdata: { options: "-o|--output=overwrite", effects: readsDatabase },
    "loaddata createsuperuser changepassword createcachetable clearsessions": analyseSeed,
    "collectstatic compilemessages": builds,
    help: mayRunProjectCode,
    check: checksSources,
    diffsettings: showsSecret,
    test: runsTests,
    runserver: serves,
    "shell shell_plus": {
      options: "-c|--command=",
      effects: (invocation) => runInApplication(invocation, invocation.getOptionValue("-c") ?? invocation.stdin),
    },
    dbshell: {
      options: "-c=",
      effects: (invocation) =>
        runFrameworkSql(invocation, invocation.getOptionValue("-c") ?? invocation.operands.at(-1)),
    },
    "*": analyseCustomCommand,
  },
};

export const frameworks: ProgramTable = {
  "manage.py django-admin django": django,
  rails: {
    otherOptions: "switch",
    options: "-e|--environment= -g|--grep= -c|--controller=",
    commands: {
      "server s": [serves, checkServerExposure],
      "test t": runsTests,
      "new generate g": (invocation) =>
        invocation.report(invocation.operands.length > 0 ? scaffolds : mayRunProjectCode),
      "destroy d": (invocation) =>
        invocation.report(invocation.operands.length > 0 ? deletesGenerated : mayRunProjectCode),
      "credentials:edit app:update": editsFiles,
      "credentials:show secrets:show": showsSecret,
      "runner r console c": (invocation) => runInApplication(invocation, invocation.operands[0] ?? invocation.stdin),
      "dbconsole db": (invocation) => runFrameworkSql(invocation),
      "*": analyseRakeTasks,
    },
  },
  artisan: {
    otherOptions: "switch",
    options: "--env= --database= --pretend",
    ...defineDryRun("--pretend"),
    commands: {
      "migrate migrate:install": analyseMigrate,
      "migrate:rollback": analyseRollback,
      "migrate:fresh migrate:refresh migrate:reset db:wipe": analyseDatabaseReset,
      "db:seed": analyseSeed,
      "migrate:status db:show db:table": readsDatabase,
      test: runsTests,
      "serve queue:work queue:listen schedule:work": serves,
      "route:list about list help": runsProjectCode,
      "cache:clear config:clear route:clear view:clear optimize:clear": clearsCache,
      "optimize config:cache route:cache view:cache storage:link": builds,
      "key:generate": { effects: (invocation) => invocation.edit(".env"), when: { "--show": showsSecret } },
      tinker: {
        options: "--execute=",
        effects: (invocation) =>
          runInApplication(invocation, invocation.getOptionValue("--execute") ?? invocation.stdin),
      },
      "*": (invocation) =>
        invocation.operands[0]?.text.startsWith("make:")
          ? invocation.report(scaffolds)
          : analyseCustomCommand(invocation),
    },
  },
  flask: {
    otherOptions: "switch",
    options: "-A|--app= -e|--env-file=use --debug",
    commands: {
      run: [serves, checkServerExposure],
      routes: runsProjectCode,
      shell: (invocation) => runInApplication(invocation, invocation.stdin),
      db: { commands: alembicCommands },
      "*": analyseCustomCommand,
    },
  },
  // Symfony's, as `bin/console`.
  console: {
    otherOptions: "switch",
    options: "-e|--env=",
    commands: {
      "doctrine:database:drop": analyseDatabaseDrop,
      "doctrine:schema:drop": analyseDatabaseReset,
      "doctrine:fixtures:load d:f:l doctrine:mongodb:fixtures:load hautelook:fixtures:load sylius:fixtures:load": {
        options: "--append",
        effects: analyseDatabaseReset,
        when: { "--append": analyseSeed },
      },
      "doctrine:schema:update": { effects: readsDatabase, when: { "--force": analyseForcedSchemaChange } },
      "doctrine:migrations:migrate": analyseMigrate,
      "doctrine:database:create": analyseDatabaseCreate,
      "cache:clear": clearsCache,
      "*": analyseCustomCommand,
    },
  },
};
