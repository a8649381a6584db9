// Classifies SQL statements without connecting to a database.
//
// 1. tokens.ts tokenizes the text with the dialect's rules for quotes, comments and client commands.
// 2. split.ts groups the tokens into statements, including those nested in parentheses and blocks.
// 3. `classifyStatement` selects a classifier by the first keyword, which returns the effect and the target names.

import type { Effect } from "../../model/effects.ts";
import { createWordSet } from "../../paths/names.ts";
import {
  addsData,
  changesAllRows,
  changesGrants,
  changesRows,
  changesSchema,
  changesServer,
  createsDatabase,
  deletesAllRows,
  deletesRows,
  dropsDatabase,
  dropsObject,
  dropsPart,
  dropsTable,
  endsConnections,
  maintains,
  queries,
  replacesRows,
  restores,
} from "./effects.ts";
import type { SqlStatement } from "./split.ts";

interface StatementClassification {
  effect: Effect;
  names: string[];
}

const MODIFIER_KEYWORDS =
  createWordSet(`IF NOT EXISTS ONLY TABLE FROM INTO CONCURRENTLY LOW_PRIORITY QUICK IGNORE OR REPLACE ROLLBACK ABORT
  TEMP TEMPORARY UNLOGGED UNIQUE MATERIALIZED FOREIGN VIRTUAL EXTERNAL TOP OVERWRITE BY (`);

const CLAUSE_KEYWORDS = createWordSet("WHERE SET VALUES SELECT LIMIT");

/** The list of possibly qualified names that starts at or after `start`. */
function parseNameList(statement: SqlStatement, start: number): string[] {
  let index = start;
  while (MODIFIER_KEYWORDS.has(statement[index]?.key ?? "")) index++;
  const names: string[] = [];
  let separator = ",";
  for (; separator === "," || separator === "."; index += 2) {
    const token = statement[index];
    if (!token || token.type === "symbol" || (separator === "," && CLAUSE_KEYWORDS.has(token.key))) break;
    names.push(separator === "." ? `${names.pop()}.${token.text}` : token.text);
    separator = statement[index + 1]?.key ?? "";
  }
  return names;
}

function findKeywordIndex(statement: SqlStatement, ...keys: string[]): number {
  return statement.findIndex(({ key }) => keys.includes(key));
}

function parseNamesAfter(statement: SqlStatement, ...keys: string[]): string[] {
  const index = findKeywordIndex(statement, ...keys);
  return index < 0 ? [] : parseNameList(statement, index + 1);
}

const ALWAYS_TRUE = /(?:^| OR )(?:TRUE|1|(\S+) = \1)(?: OR | RETURNING |$)/;
const MAX_TAUTOLOGY_TOKENS = 64;

function hasRowFilter(statement: SqlStatement): boolean {
  const whereIndex = findKeywordIndex(statement, "WHERE");
  if (whereIndex < 0) return findKeywordIndex(statement, "LIMIT", "JOIN", "TOP") >= 0;
  const condition = statement
    .slice(whereIndex + 1, whereIndex + 1 + MAX_TAUTOLOGY_TOKENS)
    .map(({ key, text }) => key || `'${text.slice(0, 40)}'`);
  return condition.length > 0 && !ALWAYS_TRUE.test(condition.join(" "));
}

/** The kind of object after `CREATE`, `ALTER` or `DROP`, and its names. */
function parseTargetObject(statement: SqlStatement): { kind: string; names: string[] } {
  const index = statement.findIndex(
    ({ key }, tokenIndex) => tokenIndex > 0 && (key === "TABLE" || !MODIFIER_KEYWORDS.has(key)),
  );
  return { kind: statement[index]?.key ?? "", names: index < 0 ? [] : parseNameList(statement, index + 1) };
}

const ACCOUNT_OBJECTS = createWordSet("USER ROLE LOGIN GROUP POLICY DEFAULT");
const DATABASE_OBJECTS = createWordSet("DATABASE SCHEMA KEYSPACE OWNED TABLESPACE DATASET");
const CONSTRAINT_KEYWORDS = createWordSet("CONSTRAINT INDEX KEY DEFAULT NOT FOREIGN PRIMARY CHECK IDENTITY EXPRESSION");

function classifyDrop(statement: SqlStatement): StatementClassification {
  const { kind, names } = parseTargetObject(statement);
  if (DATABASE_OBJECTS.has(kind)) return { effect: dropsDatabase, names };
  if (ACCOUNT_OBJECTS.has(kind))
    return { effect: { ...changesGrants, kinds: ["permission_change", "deletion"] }, names };
  const holdsData = kind === "TABLE" || findKeywordIndex(statement, "CASCADE") >= 0;
  return { effect: holdsData ? dropsTable : dropsObject, names };
}

function classifyAlter(statement: SqlStatement): StatementClassification {
  const { kind, names } = parseTargetObject(statement);
  const dropsData = statement.some(
    ({ key }, index) =>
      (key === "DROP" && !CONSTRAINT_KEYWORDS.has(statement[index + 1]?.key ?? "")) || key === "TRUNCATE",
  );
  const mutationIndex = statement.findIndex(
    ({ key }, index) => key === "DELETE" && statement[index + 1]?.key === "WHERE",
  );
  if (ACCOUNT_OBJECTS.has(kind) || findKeywordIndex(statement, "OWNER", "SECURITY") >= 0)
    return { effect: changesGrants, names };
  if (kind === "SYSTEM") return { effect: changesServer, names: [] };
  return { effect: mutationIndex >= 0 ? deletesRows : dropsData ? dropsPart : changesSchema, names };
}

function classifyCreate(statement: SqlStatement): StatementClassification {
  const { kind, names } = parseTargetObject(statement);
  if (kind === "DATABASE" && statement[2]?.key !== "REPLACE") return { effect: createsDatabase, names };
  const replacesTable = kind === "TABLE" && statement[2]?.key === "REPLACE";
  return { effect: ACCOUNT_OBJECTS.has(kind) ? changesGrants : replacesTable ? replacesRows : changesSchema, names };
}

function classifyInsert(statement: SqlStatement): StatementClassification {
  const effect =
    statement[1]?.key === "OVERWRITE"
      ? replacesRows
      : findKeywordIndex(statement, "UPDATE", "REPLACE") >= 0
        ? changesRows
        : addsData;
  return { effect, names: parseNameList(statement, 1) };
}

function classifySelect(statement: SqlStatement): StatementClassification {
  const callsFunction = (pattern: RegExp): boolean =>
    statement.some(({ key }, index) => statement[index + 1]?.key === "(" && pattern.test(key));
  if (callsFunction(/^PG_(?:TERMINATE|CANCEL)_BACKEND$/)) return { effect: endsConnections, names: [] };
  if (callsFunction(/^(?:PG_DROP_\w+|DROP_CHUNKS|LO_UNLINK)$/)) return { effect: dropsPart, names: [] };
  if (callsFunction(/^(?:PG_(?:PROMOTE|RELOAD_CONF)|DBLINK_EXEC|LOAD_EXTENSION|LO_EXPORT)$/))
    return { effect: changesServer, names: [] };
  if (callsFunction(/^(?:WRITEFILE|EDIT|SETVAL|NEXTVAL|PG_STAT\w*_RESET)$/)) return { effect: maintains, names: [] };
  return { effect: queries, names: parseNamesAfter(statement, "FROM") };
}

function createFixedClassifier(effect: Effect): () => StatementClassification {
  return () => ({ effect, names: [] });
}

const PRAGMA_QUERY =
  /^(?:(?:TABLE|INDEX)_(?:X?INFO|LIST)|FOREIGN_KEY_(?:LIST|CHECK)|(?:INTEGRITY|QUICK)_CHECK|STORAGE_INFO|SHOW)$/;
const PRAGMA_ACTION = /^(?:OPTIMIZE|INCREMENTAL_VACUUM|(?:WAL_|FORCE_)?CHECKPOINT)$/;

/** `PRAGMA name(value)` assigns like `PRAGMA name = value`, unless `name` is a query with a parameter. */
function isReadOnlyPragma(statement: SqlStatement): boolean {
  const [name, ...rest] = statement.slice(statement[2]?.key === "." ? 3 : 1);
  const key = name?.key.split(".").at(-1) ?? "";
  return PRAGMA_QUERY.test(key) || (rest.length === 0 && !PRAGMA_ACTION.test(key));
}

function classifySet(statement: SqlStatement): StatementClassification {
  const scope = statement[1]?.key ?? "";
  if (scope === "PASSWORD") return { effect: changesGrants, names: [] };
  return { effect: /^(?:@@)?(?:GLOBAL|PERSIST)/.test(scope) ? changesServer : queries, names: [] };
}

type StatementClassifier = (statement: SqlStatement) => StatementClassification;

const CLASSIFIERS: readonly [verbs: ReadonlySet<string>, read: StatementClassifier][] = [
  [createWordSet("SELECT FROM PERFORM ("), classifySelect],
  [
    createWordSet(`SHOW DESCRIBE DESC EXPLAIN VALUES TABLE WITH USE BEGIN START COMMIT END ROLLBACK SAVEPOINT RELEASE SUMMARIZE
      DECLARE FETCH CLOSE IF ELSE ELSIF FOR FOREACH WHILE LOOP EXCEPTION WHEN CASE RAISE RETURN PRINT CHECK CHECKSUM
      STATUS HELP LIST EXISTS DEALLOCATE QUIT EXIT`),
    createFixedClassifier(queries),
  ],
  [
    createWordSet("SET RESET"),
    (statement) =>
      /^(?:MASTER|BINARY|SLAVE|REPLICA)$/.test(statement[1]?.key ?? "")
        ? createFixedClassifier(changesServer)()
        : classifySet(statement),
  ],
  [createWordSet("PRAGMA"), (statement) => createFixedClassifier(isReadOnlyPragma(statement) ? queries : maintains)()],
  [createWordSet("INSERT REPLACE UPSERT"), classifyInsert],
  [
    createWordSet("UPDATE"),
    (statement) => ({
      effect: hasRowFilter(statement) ? changesRows : changesAllRows,
      names: parseNameList(statement, 1),
    }),
  ],
  [
    createWordSet("DELETE"),
    (statement) => ({
      effect: hasRowFilter(statement) ? deletesRows : deletesAllRows,
      names: parseNameList(statement, 1),
    }),
  ],
  [
    createWordSet("MERGE"),
    (statement) => ({
      effect: findKeywordIndex(statement, "DELETE") < 0 ? changesRows : deletesRows,
      names: parseNameList(statement, 1),
    }),
  ],
  [createWordSet("TRUNCATE"), (statement) => ({ effect: deletesAllRows, names: parseNameList(statement, 1) })],
  [createWordSet("DROP"), classifyDrop],
  [createWordSet("ALTER RENAME COMMENT"), classifyAlter],
  [createWordSet("CREATE"), classifyCreate],
  [
    createWordSet("GRANT REVOKE DENY REASSIGN"),
    (statement) => ({ effect: changesGrants, names: parseNamesAfter(statement, "TO", "FROM") }),
  ],
  [
    createWordSet("COPY"),
    (statement) => ({
      effect: findKeywordIndex(statement, "FROM") < 0 ? queries : addsData,
      names: parseNameList(statement, 1),
    }),
  ],
  [createWordSet("LOAD IMPORT"), (statement) => ({ effect: addsData, names: parseNamesAfter(statement, "TABLE") })],
  [
    createWordSet(`VACUUM ANALYZE REINDEX OPTIMIZE REPAIR CLUSTER REFRESH CHECKPOINT FLUSH LOCK UNLOCK LISTEN NOTIFY DISCARD ATTACH
      DETACH INSTALL BACKUP EXPORT`),
    createFixedClassifier(maintains),
  ],
  [createWordSet("RESTORE"), (statement) => ({ effect: restores, names: parseNameList(statement, 2) })],
  [
    createWordSet("KILL"),
    (statement) => ({ effect: { ...endsConnections, risk: "medium" }, names: parseNameList(statement, 1) }),
  ],
  [createWordSet("SHUTDOWN STOP CHANGE PURGE SYSTEM RECONFIGURE"), createFixedClassifier(changesServer)],
];

/** The effect of `statement` and its target names; `undefined` if its verb is not in `CLASSIFIERS`. */
export function classifyStatement(statement: SqlStatement): StatementClassification | undefined {
  const verb = statement[0]?.key ?? "";
  return CLASSIFIERS.find(([verbs]) => verbs.has(verb))?.[1](statement);
}
