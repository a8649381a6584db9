import {
  findQueryAliases,
  findRolledBackStatements,
  isSessionStatement,
  selectsPasswordHashes,
} from "../../../languages/sql/script.ts";
import { type SqlStatement, splitStatements } from "../../../languages/sql/split.ts";
import { classifyStatement } from "../../../languages/sql/statements.ts";
import { type SqlDialect, tokenizeSql } from "../../../languages/sql/tokens.ts";
import { showsSecret } from "../../../model/effects.ts";
import { enforceLimit } from "../../../model/limits.ts";
import { createLiteral, type Value } from "../../../model/value.ts";
import type { Context } from "../../../runtime/context.ts";
import { runClientCommand } from "./client-commands.ts";
import { attachDatabaseFile, type DatabaseConnection, reportOnConnection } from "./connection.ts";
import { opensPrompt, queries, restores, runsUnseen } from "./effects.ts";

export interface SqlSession extends DatabaseConnection {
  dialect: SqlDialect;
  /** The nesting depth of included files and dynamic SQL. */
  depth?: number;
}

const FILE_READ_KEYWORD = /^(?:READ_\w+|READFILE|LOAD_FILE|PG_READ_(?:BINARY_)?FILE|INFILE)$/;
const FILE_WRITE_KEYWORD = /^(?:WRITEFILE|OUTFILE|DUMPFILE)$/;
const PROGRAM_KEYWORD = /^(?:PROGRAM|XP_CMDSHELL)$/;
/** The output of these drops each table before it creates it again. */
const REPLACING_DUMP = /^\$\((?:mysqldump|mariadb-dump|pg_dump(?:all)? --clean)\)/;
const DYNAMIC_SQL_KEYWORD = /^(?:DO|EXEC|EXECUTE|PREPARE)$/;

/** Analyses the string literals in `statement` that name a file or a program. */
function analyseStringLiterals(context: Context, statement: SqlStatement, { executionHost }: SqlSession): void {
  const verb = statement[0]?.key ?? "";
  const hostContext = executionHost ? context.createChildContext(context.name, { executionHost }) : context;
  for (const [index, { type, text }] of statement.entries()) {
    if (type !== "string") continue;
    const previousKeyword = statement[index - (statement[index - 1]?.key === "(" ? 2 : 1)]?.key ?? "";
    const isWrite =
      FILE_WRITE_KEYWORD.test(previousKeyword) ||
      (/^(?:COPY|VACUUM)$/.test(verb) && /^(?:TO|INTO)$/.test(previousKeyword));
    if (PROGRAM_KEYWORD.test(previousKeyword)) hostContext.runShell(text);
    else if (isWrite) hostContext.overwrite(text);
    else if (previousKeyword === "FROM" && verb !== "COPY" && !/[./]/.test(text)) continue;
    else if (/^\w+:\/\//.test(text) && (previousKeyword === "FROM" || FILE_READ_KEYWORD.test(previousKeyword)))
      context.download(text);
    else if (previousKeyword === "FROM" || FILE_READ_KEYWORD.test(previousKeyword)) hostContext.read(text);
  }
}

interface SqlScript {
  aliases: ReadonlySet<string>;
  rolledBack: ReadonlySet<SqlStatement>;
  /** Whether it has more than session statements, which then need no sentence. */
  hasMainStatement: boolean;
}

function runStatement(context: Context, statement: SqlStatement, session: SqlSession, script: SqlScript): void {
  const [first] = statement;
  if (!first) return;
  const nestedSession = { ...session, depth: (session.depth ?? 0) + 1 };
  if (first.type === "command") {
    runClientCommand(context, first.text, session, {
      runFile: (path) => runSqlFile(context, createLiteral(path), nestedSession),
      runText: (text) => runSql(context, createLiteral(text), nestedSession),
    });
    return;
  }
  analyseStringLiterals(context, statement, session);
  const attachedFile = first.key === "ATTACH" ? statement.find(({ type }) => type === "string") : undefined;
  if (attachedFile) attachDatabaseFile(session, attachedFile.text);
  const meaning = classifyStatement(statement);
  if (meaning) {
    const { effect, names } = meaning;
    if (effect !== queries)
      reportOnConnection(
        context,
        session,
        script.rolledBack.has(statement) ? { ...effect, unlessOption: "ROLLBACK" } : effect,
        names,
      );
    else if (!script.hasMainStatement || !isSessionStatement(statement))
      reportOnConnection(
        context,
        session,
        effect,
        names.filter((name) => !script.aliases.has(name)),
      );
    if (effect === queries && selectsPasswordHashes(statement, names)) context.report(showsSecret);
    return;
  }
  const code = statement.find(({ type }) => type === "string");
  const isDynamicSql =
    code && DYNAMIC_SQL_KEYWORD.test(first.key) && !statement.some(({ key }) => PROGRAM_KEYWORD.test(key));
  if (isDynamicSql) runSql(context, createLiteral(code.text), nestedSession);
  if (isDynamicSql && first.key === "DO") return;
  reportOnConnection(context, session, runsUnseen);
  context.recordUnknown("databases:unknown.statement", {
    statement: statement
      .slice(0, 2)
      .map(({ text }) => text)
      .join(" "),
  });
}

/** Rates SQL text. Unresolved shell expansions in `sql` are recorded as unknown. */
export function runSql(context: Context, sql: Value, session: SqlSession): void {
  enforceLimit("nesting", session.depth ?? 0);
  context.consumeBudget("characters", sql.text.length);
  if (!sql.known && !sql.isPlainToken) {
    if (/^\s*[$`]/.test(sql.text)) {
      context.checkCode({ ...sql, taint: undefined });
      reportOnConnection(context, session, runsUnseen);
      return;
    }
    context.recordUnknown("databases:unknown.parts");
  }
  const tokens = tokenizeSql(sql.text, session.dialect);
  const statements = splitStatements(tokens, session.dialect);
  const script: SqlScript = {
    aliases: findQueryAliases(tokens),
    rolledBack: findRolledBackStatements(statements),
    hasMainStatement: statements.some(
      (statement) => statement[0]?.type !== "command" && !isSessionStatement(statement),
    ),
  };
  for (const statement of statements) runStatement(context, statement, session, script);
  if (statements.length === 0) reportOnConnection(context, session, opensPrompt);
}

/** SQL Server's tools save UTF-16, which when read as UTF-8 has an invalid byte order mark and a NUL beside each letter. */
function normaliseEncoding(text: string): string {
  return text.startsWith("\uFFFD\uFFFD") ? text.slice(2).replaceAll("\0", "") : text.replace(/^\uFEFF/, "");
}

export function runSqlFile(context: Context, path: Value, session: SqlSession): void {
  if (path.text === "-") {
    runSqlInput(context, session);
    return;
  }
  const text = context.getFileText(path);
  if (text === undefined) {
    reportOnConnection(context, session, runsUnseen, [context.toTarget(path, "path")]);
    context.recordUnknown("databases:unknown.input", { source: path.text });
  } else {
    context.runUnlessRecursive(text, () => {
      context.use(path);
      runSql(context, createLiteral(normaliseEncoding(text)), session);
    });
  }
}

/** Rates what is piped or redirected in: a heredoc, a file, or another program's output. */
export function runSqlInput(context: Context, session: SqlSession, stdin = context.stdin): void {
  if (!stdin) reportOnConnection(context, session, opensPrompt);
  // SQL clients have shell escapes, so downloaded SQL is downloaded code.
  else if (stdin.taint?.downloads)
    context.checkCode(stdin, { wording: "runsDownloadedSql", reason: "databases:why.downloaded" });
  else if (stdin.parts) for (const part of stdin.parts) runSqlInput(context, session, part);
  else if (stdin.known || (/\s/.test(stdin.text.trim()) && !/^\s*[$`]/.test(stdin.text)))
    runSql(context, stdin, session);
  else if (!/^[$`]/.test(stdin.text)) runSqlFile(context, createLiteral(stdin.text), session);
  else {
    reportOnConnection(
      context,
      session,
      REPLACING_DUMP.test(stdin.text) ? { ...restores, kinds: ["overwrite", "deletion"] } : runsUnseen,
    );
    context.recordUnknown("databases:unknown.input", { source: stdin.text.trim() });
  }
}

/** Rates `texts` and `files`, or stdin if both are empty. */
export function runSqlClient(
  context: Context,
  session: SqlSession,
  texts: readonly Value[],
  files: readonly Value[] = [],
): void {
  for (const text of texts) runSql(context, text, session);
  for (const file of files) runSqlFile(context, file, session);
  if (texts.length + files.length === 0) runSqlInput(context, session);
}
