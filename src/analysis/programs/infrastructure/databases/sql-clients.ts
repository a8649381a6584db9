import type { SqlDialect } from "../../../languages/sql/tokens.ts";
import { withWording } from "../../../model/effects.ts";
import { joinValues } from "../../../model/value.ts";
import type { ExecutionHost } from "../../../runtime/frame.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { stopsService } from "../../system/services.ts";
import { parseServerHost } from "../execution-host.ts";
import { createConnectionHandlerFactory, reportOnConnection } from "./connection.ts";
import {
  addsData,
  changesGrants,
  createsDatabase,
  deletesAllRows,
  dropsDatabase,
  dumps,
  dumpsAllDatabases,
  dumpsDefinitions,
  endsConnections,
  maintains,
  queries,
} from "./effects.ts";
import { runSql, runSqlClient, runSqlFile, type SqlSession } from "./sql-input.ts";

function getServerHost(invocation: ProgramInvocation): ExecutionHost | undefined {
  const host = invocation.getOptionValue("--host");
  // SQL Server writes `tcp:HOST\INSTANCE,PORT`.
  return parseServerHost(host && { ...host, text: host.text.replace(/^tcp:|,\d+$/g, "") });
}

const createServerHandler = createConnectionHandlerFactory(getServerHost);

/** A client whose options have the spellings `--host`, `--execute` and `--file`, among others. */
function defineSqlClient(dialect: SqlDialect, options: string, getHost = getServerHost): Spec {
  return {
    options,
    effects: (invocation) =>
      runSqlClient(
        invocation,
        { dialect, executionHost: getHost(invocation) },
        invocation.getOptionValues("--execute"),
        invocation.getOptionValues("--file"),
      ),
  };
}

const MYSQL_OPTIONS = `-h|--host= -P|--port= -u|--user= -p|--password=? -S|--socket= --protocol= --defaults-file=use -C|--compress
  --defaults-extra-file=use --no-defaults --login-path= --default-character-set= --ssl --skip-ssl --ssl-mode= --ssl-ca=use
  --ssl-cert=use --ssl-key=use --connect-timeout= -v|--verbose -s|--silent -f|--force -V|--version`;

const mysql = defineSqlClient(
  "mysql",
  `${MYSQL_OPTIONS} -e|--execute= -D|--database= -N|--skip-column-names --column-names -B|--batch -t|--table -E|--vertical -r|--raw
    -H|--html -X|--xml -A|--no-auto-rehash -n|--unbuffered -q|--quick -c|--comments -U|--safe-updates --local-infile
    --show-warnings --binary-mode --max-allowed-packet= --tee=append --pager=?shell --init-command=`,
);

/** The operands are `DATABASE TABLE...`, or only databases with `--databases`. */
function analyseDump(invocation: ProgramInvocation): void {
  const [database, ...tables] = invocation.operands;
  const isQualified =
    database && tables.length > 0 && !invocation.hasOption("--databases") && invocation.program !== "mysqlpump";
  // Any other word may be the value of an unlisted option.
  const areNames = invocation.operands.every(({ text, optionValue }) => !optionValue && /^[\w$]/.test(text));
  const tableNames = isQualified && areNames ? tables.map((table) => joinValues([database, table], ".")) : [];
  const effect = invocation.hasOption("--no-data")
    ? dumpsDefinitions
    : invocation.hasOption("--all-databases")
      ? dumpsAllDatabases
      : dumps;
  reportOnConnection(
    invocation,
    { executionHost: getServerHost(invocation) },
    effect,
    isQualified ? tableNames : invocation.targets,
  );
}

function analyseEmbeddedClient(invocation: ProgramInvocation): void {
  const [database, ...texts] = invocation.operands;
  const isInMemory = !database || database.text === ":memory:" || database.text === "";
  const file = database && { ...database, text: database.text.replace(/^file:([^?]*).*/s, "$1") };
  const session: SqlSession = { dialect: "sqlite", file, isInMemory };
  for (const script of invocation.getOptionValues("-init")) runSqlFile(invocation, script, session);
  for (const text of invocation.getOptionValues("-cmd")) runSql(invocation, text, session);
  runSqlClient(invocation, session, [...invocation.getOptionValues("-c"), ...texts], invocation.getOptionValues("-f"));
}

const EMBEDDED_SWITCHES =
  `ascii bail batch box column csv echo header noheader html json line list markdown quote readonly
  safe stats table tabs version no-stdin`.replace(/(\S+)/g, "-$1|--$1");

export const sqlClients: ProgramTable = {
  "mysql mariadb mycli": {
    ...mysql,
    help: "--version",
    also: {
      "--init-command": (invocation) =>
        runSqlClient(
          invocation,
          { dialect: "mysql", executionHost: getServerHost(invocation) },
          invocation.getOptionValues("--init-command"),
        ),
    },
  },
  "mysqldump mariadb-dump mysqlpump": {
    ...acceptAnyOptions(analyseDump, "name"),
    options: `${MYSQL_OPTIONS} -r|--result-file=overwrite -T|--tab=edit -w|--where= --ignore-table= -A|--all-databases -B|--databases -d|--no-data`,
  },
  mysqlshow: { ...acceptAnyOptions(createServerHandler(queries), "name"), options: MYSQL_OPTIONS },
  "mysqlcheck mariadb-check": {
    ...acceptAnyOptions(createServerHandler(withWording(maintains, "checksTables"))),
    options: MYSQL_OPTIONS,
  },
  mysqlimport: {
    ...acceptAnyOptions(createServerHandler(addsData), ["name", "read"]),
    options: `${MYSQL_OPTIONS} -D|-d|--delete`,
    also: { "--delete": createServerHandler(deletesAllRows) },
  },
  "mysqladmin mariadb-admin": {
    options: `${MYSQL_OPTIONS} -w|--wait=? -i|--sleep= -c|--count=`,
    commands: {
      "ping status version processlist proc variables extended-status": createServerHandler(queries),
      create: { operands: "name", effects: createServerHandler(createsDatabase) },
      drop: { operands: "name", effects: createServerHandler(dropsDatabase) },
      password: createServerHandler(changesGrants),
      kill: createServerHandler(endsConnections),
      shutdown: createServerHandler(stopsService),
      "reload refresh flush-logs flush-hosts flush-privileges flush-tables flush-status":
        createServerHandler(maintains),
    },
  },
  "sqlite3 sqlite duckdb litecli": {
    options: `${EMBEDDED_SWITCHES} -cmd|--cmd= -init|--init= -separator|--separator= -newline= -nullvalue= -c|-s= -f=`,
    help: "-version",
    effects: analyseEmbeddedClient,
  },
  sqlcmd: defineSqlClient(
    "mssql",
    "-S|--server|--host= -Q|-q|--query|--execute= -i|--input-file|--file= -o=overwrite -U= -P= -d= -h= -s= -w= -l= -t= -v= -y= -[CENWbGIe]",
  ),
  "clickhouse-client": defineSqlClient(
    "mysql",
    `-h|--host= --port= -u|--user= --password=? -d|--database= -q|--query|--execute= --queries-file|--file= -f|--format=
      -s|--secure -n|--multiquery -m|--multiline -t|--time`,
  ),
  clickhouse: {
    commands: {
      client: { raw: true, effects: (invocation) => invocation.run(["clickhouse-client", ...invocation.operands]) },
    },
  },
  cqlsh: defineSqlClient(
    "standard",
    "-e|--execute= -f|--file= -k|--keyspace= -u|--username= -p|--password= --ssl --request-timeout=",
    (invocation) => parseServerHost(invocation.operands[0]),
  ),
  snowsql: defineSqlClient(
    "standard",
    "-q|--query|--execute= -f|--filename|--file= -a= -c= -u= -d= -s= -r= -w= -o=",
    (invocation) => ({
      name: invocation.getOptionValue("-a -c")?.text ?? "Snowflake",
      type: "remote",
    }),
  ),
  trino: defineSqlClient(
    "standard",
    "--server|--host= --execute= -f|--file= --catalog= --schema= --user= --output-format=",
  ),
  cockroach: {
    commands: {
      sql: defineSqlClient(
        "postgres",
        "--host|--url= -e|--execute= -f|--file= -d|--database= -u|--user= --insecure --certs-dir=use --format=",
      ),
    },
  },
};
