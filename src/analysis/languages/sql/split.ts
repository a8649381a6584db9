import { createWordSet } from "../../paths/names.ts";
import type { SqlDialect, SqlToken } from "./tokens.ts";

/** The tokens of one statement. Parenthesised tokens form a separate statement, and leave only `(`. */
export type SqlStatement = readonly SqlToken[];

const ROW_VERBS = createWordSet("SELECT INSERT UPDATE DELETE MERGE");
const BLOCK_VERBS = createWordSet(
  "INSERT UPDATE DELETE MERGE DROP TRUNCATE ALTER CREATE GRANT REVOKE EXEC EXECUTE CALL PERFORM",
);
/** Keywords that precede the effective statement. */
const PREAMBLES = createWordSet("WITH EXPLAIN PREPARE");
const CONTROL_KEYWORDS = createWordSet("BEGIN IF ELSE ELSIF FOR FOREACH WHILE LOOP DECLARE EXCEPTION WHEN CASE");
/** After these, a verb is part of a clause: `ON DELETE`, `FOR UPDATE`, `GRANT INSERT, UPDATE`. */
const CLAUSE_KEYWORDS = createWordSet("ON FOR AFTER OF THEN , GRANT REVOKE DENY OR WITH .");
/** Functions with side effects, which are reported at any nesting depth. */
const SIDE_EFFECT_FUNCTION = /^(?:(?:PG|LO|LOAD|READ|DBLINK)_\w+|READFILE|WRITEFILE|EDIT|DROP_CHUNKS)$/;
const PARENTHESIS: SqlToken = { type: "symbol", text: "(", key: "(" };

function startsNewStatement(current: SqlStatement, token: SqlToken, dialect: SqlDialect): boolean {
  const first = current[0]?.key ?? "";
  const previous = current.at(-1)?.key ?? "";
  if (first === "WITH") return ROW_VERBS.has(token.key);
  if (CONTROL_KEYWORDS.has(first)) return BLOCK_VERBS.has(token.key);
  // SQL Server needs no separator between statements.
  if (dialect !== "mssql" || PREAMBLES.has(first) || CLAUSE_KEYWORDS.has(previous)) return false;
  const altersPart = first === "ALTER" && current.length < 10 && (token.key === "DROP" || token.key === "ALTER");
  const isSelect = token.key === "SELECT" && first !== "INSERT";
  return (BLOCK_VERBS.has(token.key) && !(altersPart && current[1]?.key === "TABLE")) || isSelect;
}

function isPlanOnly(statement: SqlStatement): boolean {
  return statement[0]?.key === "EXPLAIN" && !statement.slice(1, 4).some(({ key }) => /^ANALY[SZ]E$/.test(key));
}

/** Splits tokens into statements, nested ones included. A client command is a statement of one token. */
export function splitStatements(tokens: readonly SqlToken[], dialect: SqlDialect): SqlStatement[] {
  const statements: SqlStatement[] = [];
  let statementStack: SqlToken[][] = [[]];
  const closeStatement = (statement: SqlStatement, isNested: boolean): void => {
    const verb = statement[0]?.key ?? "";
    if (statement.length > 0 && !isNested) statements.push(statement);
    else if (statement.length > 0 && !isPlanOnly(statementStack[0] as SqlStatement)) {
      const isRowStatement = ROW_VERBS.has(verb) && statement[1]?.key !== "(";
      if (isRowStatement || verb === "WITH") statements.push(statement);
      else if (statement.some(({ key }) => SIDE_EFFECT_FUNCTION.test(key)))
        statements.push([PARENTHESIS, ...statement]);
    }
  };
  const closeAllStatements = (): void => {
    for (const [depth, statement] of statementStack.entries()) closeStatement(statement, depth > 0);
    statementStack = [[]];
  };
  for (const token of tokens) {
    const current = statementStack.at(-1) as SqlToken[];
    const isExplainPrefix = current[0]?.key === "EXPLAIN" && current.length <= 2;
    if (token.type === "command") {
      closeAllStatements();
      statements.push([token]);
    } else if (token.key === ";" || (dialect === "mssql" && token.key === "GO")) closeAllStatements();
    else if (token.key === "(") {
      current.push(token);
      statementStack.push([]);
    } else if (token.key === ")" && statementStack.length > 1) {
      const inner = statementStack.pop() as SqlToken[];
      const outer = statementStack.at(-1) as SqlToken[];
      closeStatement(inner, true);
      // Options of EXPLAIN, and the text given to a function such as `EXEC('...')`, belong to the statement.
      const hoistedToken =
        inner.find(({ key }) => /^ANALY[SZ]E$/.test(key)) ?? (inner[0]?.type === "string" ? inner[0] : undefined);
      if (hoistedToken) outer.push(hoistedToken);
    } else if (!isExplainPrefix && startsNewStatement(current, token, dialect)) {
      closeStatement(current, statementStack.length > 1);
      statementStack[statementStack.length - 1] = [token];
    } else current.push(token);
  }
  closeAllStatements();
  return statements.map(stripPreamble);
}

/** `EXPLAIN ANALYZE` executes its statement, and `PREPARE` stores one for execution. */
function stripPreamble(statement: SqlStatement): SqlStatement {
  const executesStatement =
    statement[0]?.key === "PREPARE" || (statement[0]?.key === "EXPLAIN" && !isPlanOnly(statement));
  const start = executesStatement ? statement.findIndex(({ key }) => ROW_VERBS.has(key)) : -1;
  return start > 0 ? statement.slice(start) : statement;
}
