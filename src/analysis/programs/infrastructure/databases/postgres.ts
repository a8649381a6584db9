import { changesLocal, inspects, listens, mayShowSecret, withWording } from "../../../model/effects.ts";
import { createUnknownValue, type Value } from "../../../model/value.ts";
import type { ExecutionHost } from "../../../runtime/frame.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineReadOnly, type ProgramTable } from "../../../spec/spec.ts";
import { restartsService, startsService, stopsService } from "../../system/services.ts";
import { getKnownVariable, parseServerHost } from "../execution-host.ts";
import { createConnectionHandlerFactory, reportOnConnection } from "./connection.ts";
import {
  addsData,
  changesGrants,
  changesServer,
  createsDatabase,
  dropsDatabase,
  dropsTable,
  dumps,
  dumpsAllDatabases,
  dumpsDefinitions,
  maintains,
  opensPrompt,
  queries,
  restores,
} from "./effects.ts";
import { runSqlClient } from "./sql-input.ts";

/** A database's name may be a URL or a list of settings, and a variable may hold either. */
function getDatabaseAddress(database: Value | undefined): Value | undefined {
  if (!database) return undefined;
  const host = /(?:^|[\s?&])host=([^\s&]+)/.exec(database.text)?.[1];
  if (host) return { ...database, text: host };
  return database.text.includes("://") || /^\$\{?\w*(?:UR[LI]|DSN|CONN)/i.test(database.text) ? database : undefined;
}

function getServerHost(invocation: ProgramInvocation): ExecutionHost | undefined {
  const database =
    invocation.getOptionValue("--dbname") ?? (invocation.program === "pg_restore" ? undefined : invocation.operands[0]);
  return parseServerHost(
    getDatabaseAddress(database) ?? invocation.getOptionValue("--host") ?? getKnownVariable(invocation, "PGHOST"),
  );
}

const createServerHandler = createConnectionHandlerFactory(getServerHost);
const CONNECTION_OPTIONS = "-h|--host= -p|--port= -U|--username= -w|--no-password -W|--password -V|--version -?|--help";
const SELECTION_OPTIONS = `${CONNECTION_OPTIONS} -d|--dbname= -t|--table= -T|--exclude-table= -n|--schema= -N|--exclude-schema= -j|--jobs=
  -F|--format= -f|--file=overwrite -c|--clean -C|--create --role= --section=`;

function analyseRestore(invocation: ProgramInvocation): void {
  const printsArchive = !invocation.hasOption("--dbname") || invocation.hasOption("--list");
  for (const archive of invocation.operands) invocation[printsArchive ? "read" : "use"](archive);
  if (printsArchive) {
    invocation.report(inspects);
    return;
  }
  const database = invocation.getOptionValue("--dbname");
  const names = getDatabaseAddress(database) ? [] : [database];
  const cleanRestoreEffect = { ...restores, kinds: ["overwrite", "deletion"] } as const;
  reportOnConnection(
    invocation,
    { executionHost: getServerHost(invocation) },
    invocation.hasOption("--clean") ? cleanRestoreEffect : addsData,
    names,
  );
}

export const postgres: ProgramTable = {
  "psql pgcli": {
    options: `${CONNECTION_OPTIONS} -d|--dbname= -c|--command= -f|--file= -l|--list -v|--set|--variable= -X|--no-psqlrc -a|--echo-all
      -1|--single-transaction -b|--echo-errors -e|--echo-queries -E|--echo-hidden -L|--log-file=append -n|--no-readline
      -o|--output=overwrite -q|--quiet -s|--single-step -S|--single-line -A|--no-align --csv -F|--field-separator= -H|--html
      -P|--pset= -R|--record-separator= -t|--tuples-only -T|--table-attr= -x|--expanded -z -0`,
    help: "--help --version",
    effects: (invocation) =>
      runSqlClient(
        invocation,
        { dialect: "postgres", executionHost: getServerHost(invocation) },
        invocation.getOptionValues("-c"),
        invocation.getOptionValues("-f"),
      ),
    when: { "--list": createServerHandler(queries) },
  },
  "pg_dump pg_dumpall": {
    options: `${SELECTION_OPTIONS} -Z|--compress= -E|--encoding= -s|--schema-only -g|--globals-only -r|--roles-only`,
    otherOptions: "switch",
    effects: (invocation) =>
      createServerHandler(invocation.program === "pg_dumpall" ? dumpsAllDatabases : dumps)(invocation),
    when: { "--schema-only --globals-only --roles-only": createServerHandler(dumpsDefinitions) },
    also: {
      "--clean": (invocation) =>
        invocation.print(createUnknownValue(`$(${invocation.program} --clean)`, invocation.taint)),
    },
  },
  pg_basebackup: {
    options: `${CONNECTION_OPTIONS} -D|--pgdata=create -F= -X=`,
    otherOptions: "switch",
    effects: createServerHandler(dumps),
  },
  pg_restore: {
    options: `${SELECTION_OPTIONS} -l|--list -L|--use-list=use`,
    otherOptions: "switch",
    effects: analyseRestore,
  },
  pg_isready: {
    options: `${CONNECTION_OPTIONS} -d|--dbname= -t|--timeout= -q|--quiet`,
    effects: createServerHandler(withWording(queries, "getsInformation")),
  },
  createdb: {
    options: `${CONNECTION_OPTIONS} -O|--owner= -T|--template= -E|--encoding= -l|--locale= -D|--tablespace= -e|--echo`,
    operands: ["name", "text"],
    effects: createServerHandler(createsDatabase),
  },
  dropdb: {
    options: `${CONNECTION_OPTIONS} --if-exists -f|--force -e|--echo -i|--interactive --maintenance-db=`,
    operands: "name",
    effects: createServerHandler(dropsDatabase),
  },
  "createuser dropuser": {
    ...acceptAnyOptions(createServerHandler(changesGrants), "name"),
    options: CONNECTION_OPTIONS,
  },
  pgbench: {
    ...acceptAnyOptions(createServerHandler(addsData)),
    options: `${CONNECTION_OPTIONS} -d|--dbname= -i|--initialize`,
    also: {
      "--initialize": (invocation) =>
        reportOnConnection(invocation, { executionHost: getServerHost(invocation) }, dropsTable, ["pgbench_*"]),
    },
  },
  "vacuumdb reindexdb clusterdb": {
    ...acceptAnyOptions(createServerHandler(maintains)),
    options: `${CONNECTION_OPTIONS} -d|--dbname=`,
  },
  "pg_config pg_lsclusters pg_controldata": defineReadOnly(),
  initdb: { options: "-D|--pgdata=create", otherOptions: "value", operands: "create", effects: changesLocal },
  pg_ctl: {
    options: "-D|--pgdata= -l|--log=append -o|--options= -m|--mode= -t|--timeout= -[wWs]",
    commands: {
      status: inspects,
      start: startsService,
      reload: withWording(maintains, "changesService"),
      "init initdb": changesLocal,
      "stop kill": stopsService,
      restart: restartsService,
      promote: changesServer,
    },
  },
  pg_dropcluster: acceptAnyOptions(dropsDatabase, "name"),
  pg_resetwal: {
    // It discards the write-ahead log, with any transactions that are only there.
    ...acceptAnyOptions({ ...withWording(changesServer, "deletesStoredData"), reason: "effects:deletesData.reason" }),
    options: "-n|--dry-run -V|--version",
    dryRun: "-n",
    help: "--version",
  },
  postgres: {
    ...acceptAnyOptions((invocation) => {
      // `listen_addresses` is `localhost` by default, but a data directory's configuration may set it.
      const maySetAddress = invocation.args.some(({ text }) => /^-[hiD]|listen.addresses|config.file/.test(text));
      invocation.report(maySetAddress ? listens : withWording(listens, "listensLocally"));
    }),
    options: "--single",
    when: { "--single": opensPrompt },
  },
  "redis-server valkey-server memcached": acceptAnyOptions(listens),
  "mysqld mariadbd": {
    ...acceptAnyOptions(listens),
    options: "--print-defaults --help -v|--verbose",
    help: "--help",
    when: { "--print-defaults": mayShowSecret },
  },
  mongod: {
    ...acceptAnyOptions(withWording(listens, "listensLocally")),
    options: "--bind_ip= --bind_ip_all -f|--config=",
    when: { "--bind_ip --bind_ip_all --config": listens },
  },
};
