import { createWordSet } from "../../paths/names.ts";
import type { SqlStatement } from "./split.ts";
import type { SqlToken } from "./tokens.ts";

// What the other statements of a script say about one statement.

const SESSION_VERBS = createWordSet("SET RESET USE BEGIN START COMMIT END ROLLBACK SAVEPOINT RELEASE WITH");
const PASSWORD_TABLE = /^(?:(?:pg_catalog\.)?pg_(?:shadow|authid)|mysql\.(?:user|global_priv))$/i;
const PASSWORD_COLUMNS = createWordSet("* PASSWD ROLPASSWORD PASSWORD AUTHENTICATION_STRING PRIV");

/** Whether `statement` only prepares or ends others. */
export function isSessionStatement(statement: SqlStatement): boolean {
  return SESSION_VERBS.has(statement[0]?.key ?? "");
}

export function selectsPasswordHashes(statement: SqlStatement, tables: readonly string[]): boolean {
  return tables.some((name) => PASSWORD_TABLE.test(name)) && statement.some(({ key }) => PASSWORD_COLUMNS.has(key));
}

/** The names that `WITH NAME AS (...)` defines, which are not tables. */
export function findQueryAliases(tokens: readonly SqlToken[]): Set<string> {
  const isAlias = (index: number): boolean =>
    /^(?:WITH|RECURSIVE|,)$/.test(tokens[index - 1]?.key ?? "") &&
    tokens[index + 1]?.key === "AS" &&
    tokens[index + 2]?.key === "(";
  return new Set(tokens.filter((_, index) => isAlias(index)).map(({ text }) => text));
}

/** The statements between a `BEGIN` and the `ROLLBACK` that ends its transaction. */
export function findRolledBackStatements(statements: readonly SqlStatement[]): Set<SqlStatement> {
  const rolledBack = new Set<SqlStatement>();
  let transaction: SqlStatement[] | undefined;
  for (const statement of statements) {
    const verb = statement[0]?.key ?? "";
    if (verb === "ROLLBACK" && !statement.some(({ key }) => key === "TO"))
      for (const member of transaction ?? []) rolledBack.add(member);
    if (verb === "BEGIN" || verb === "START") transaction = [];
    else if (/^(?:COMMIT|END|ROLLBACK)$/.test(verb)) transaction = undefined;
    // Some servers commit at a schema change, and a client command may do anything.
    else if (!/^(?:SELECT|INSERT|UPDATE|DELETE|MERGE|WITH)$/.test(verb)) transaction = undefined;
    else transaction?.push(statement);
  }
  return rolledBack;
}
