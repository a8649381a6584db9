import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sql as randomSql } from "../../../../bench/fuzz/text.ts";
import { analyse } from "../../analyse.ts";
import { splitStatements } from "./split.ts";
import { classifyStatement } from "./statements.ts";
import { type SqlDialect, tokenizeSql } from "./tokens.ts";

const propertyOptions = { seed: 3, numRuns: 500 };
const dialects = fc.constantFrom<SqlDialect>("postgres", "mysql", "sqlite", "mssql", "standard");

const classifySql = (sql: string, dialect: SqlDialect = "postgres") =>
  splitStatements(tokenizeSql(sql, dialect), dialect).map((statement) => {
    const classification = classifyStatement(statement);
    return [classification?.effect.key.split(":")[1], ...(classification?.names ?? [])].join(" ");
  });

describe("SQL classification", () => {
  test.each([
    ['DELETE FROM shop."Order Lines" WHERE id = 1', "deletesRows shop.Order Lines"],
    ["delete from t where 1=1", "deletesAllRows t"],
    ["DELETE FROM t WHERE id = 1 OR 'a' = 'a'", "deletesAllRows t"],
    ["DELETE FROM t WHERE 1=1 AND id = 2", "deletesRows t"],
    ["DELETE FROM t -- WHERE id = 1", "deletesAllRows t"],
    ["DROP TABLE IF EXISTS a, b", "dropsTable a b"],
    ["ALTER TABLE t DROP CONSTRAINT c", "changesSchema t"],
    ["ALTER TABLE t DROP c", "dropsPart t"],
    ["CREATE TABLE t (a int REFERENCES u ON DELETE CASCADE)", "changesSchema t"],
    ["SELECT * FROM t FOR UPDATE", "queries t"],
    ["EXPLAIN WITH d AS (DELETE FROM t) SELECT 1", "queries"],
    ["/* a /* b */ DROP TABLE t; */ SELECT 1", "queries"],
    ["SELECT E'\\'; DROP TABLE t'", "queries"],
  ])("%s", (sql, classification) => expect(classifySql(sql)).toEqual([classification]));

  test("ignores statements inside a string literal", async () => {
    const property = fc.property(randomSql, dialects, (text, dialect) => {
      const escaped = (dialect === "mysql" ? text.replaceAll("\\", "\\\\") : text).replaceAll("'", "''");
      expect(classifySql(`SELECT '${escaped}'; DROP TABLE t`, dialect)).toEqual(["queries", "dropsTable t"]);
    });
    await fc.assert(property, propertyOptions);
  });

  test("never fails, and keeps a deletion whatever follows it", async () => {
    const clients = fc.constantFrom("psql -c", "mysql -e", "sqlite3 app.db", "sqlcmd -Q", "cqlsh -e");
    const surroundings = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };
    const property = fc.property(randomSql, clients, (text, client) => {
      const command = `${client} 'DROP TABLE t; ${text.replaceAll("'", "'\\''")}'`;
      const facts = analyse({ type: "command", command, shell: "bash" }, surroundings);
      // Only the command of a shell escape can fail to parse.
      if (facts.failure) expect(text).toMatch(/[!`]/);
      else expect(facts.findings.map(({ key }) => key)).toContain("databases:dropsTable");
    });
    await fc.assert(property, propertyOptions);
  });

  test("reads deep nesting without recursion", () => {
    expect(classifySql(`SELECT ${"(".repeat(50_000)}DELETE FROM t`)).toContain("deletesAllRows t");
  });
});
