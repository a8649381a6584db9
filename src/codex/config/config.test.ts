import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { stringify } from "smol-toml";
import { afterAll, expect, test } from "vitest";
import { readToml } from "../../platform/toml-file.ts";
import { parseOverrides, toOverrideArguments } from "./overrides.ts";
import { resolveRelativePaths } from "./paths.ts";
import { flattenLayers } from "./precedence.ts";
import { findProjectConfigDirectories } from "./project.ts";
import { saveSettings } from "./save-edits.ts";
import { toStockConfigText } from "./stock-text.ts";
import { applyEdits, diffTables, mergeTables, type TomlEdit } from "./tables.ts";

const directory = mkdtempSync(join(tmpdir(), "config-"));
const file = join(directory, "config.toml");
afterAll(() => rmSync(directory, { recursive: true }));

function saveAndRead(text: string, ...edits: TomlEdit[]): string {
  writeFileSync(file, text);
  saveSettings(file, edits);
  return readFileSync(file, "utf8");
}

const keyArbitrary = fc.oneof(
  fc.constantFrom("a", "b", "/a.b c", "constructor"),
  fc.string({ minLength: 1, maxLength: 3 }),
);
const scalarArbitrary = fc.oneof(
  fc.string({ unit: "grapheme", maxLength: 5 }),
  fc.string(),
  fc.integer(),
  fc.boolean(),
  fc.constant(0.5),
);
const leafArbitrary = fc.oneof(scalarArbitrary, fc.array(fc.string(), { maxLength: 2 }));
const tableArbitrary = fc.dictionary(
  keyArbitrary,
  fc.oneof(leafArbitrary, fc.dictionary(keyArbitrary, leafArbitrary, { maxKeys: 2 })),
  { maxKeys: 3 },
);
const configArbitrary = fc
  .dictionary(fc.constantFrom("a", "b", "c"), fc.oneof(leafArbitrary, tableArbitrary))
  .map((table) => mergeTables(table));

test("a config round-trips through its -c arguments", async () => {
  await fc.assert(
    fc.property(configArbitrary, (table) => {
      const assignments = toOverrideArguments(table).map((argument) => argument.slice("--config=".length));
      expect(mergeTables(parseOverrides(assignments))).toEqual(table);
    }),
    { seed: 1 },
  );
});

test("saving turns any config into any other", async () => {
  await fc.assert(
    fc.property(configArbitrary, configArbitrary, (before, after) => {
      expect(applyEdits(before, diffTables(before, after))).toEqual(after);
      saveAndRead(stringify(before), ...diffTables(before, after));
      expect(mergeTables(readToml(file))).toEqual(after);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ["comments and CRLF", '# top\r\nmodel = "a" # why\r\n\r\n[tui]\r\nx = 1\r\n'],
  ["other quoting", "'model' = \"a\"\nnote = '''\nmodel = 1\n'''\n"],
  ["dotted keys and inline tables", 'model = "a"\ntui.x = 1\nfeatures = { a = true }\n'],
  ["floats, long integers and dates", 'model = "a"\nf = 1.0\ne = 1e3\nn = 9_007_199_254_740_993\nd = 2020-01-02\n'],
])("saving keeps %s", (_, text) => {
  expect(saveAndRead(text, { path: ["model"], value: "b" })).toBe(text.replace('"a"', '"b"'));
});

test("a new key goes into its table, and the comment on the next table stays there", () => {
  const text =
    "a = 1\r\n\r\n# About tui\r\n[tui]\r\nx = 1\r\n\r\n# About b\r\n[b]\r\nlist = [\r\n  [1],\r\n]\r\ny = 1\r\n";
  const edits = [["c"], ["tui", "z"], ["b", "y"]].map((path) => ({ path, value: 2 }));
  expect(saveAndRead(text, ...edits)).toBe(
    text.replace("a = 1", "$&\r\nc = 2").replace("x = 1", "$&\r\nz = 2").replace("y = 1", "y = 2"),
  );
});

test("a new table gets a header, unless its parent is inline", () => {
  const edit = { path: ["projects", "/b", "trust_level"], value: "trusted" };
  expect(saveAndRead('\ufeffa = 1\r\n[projects."/a"]\r\nx = 1', edit)).toBe(
    '\ufeffa = 1\r\n[projects."/a"]\r\nx = 1\r\n\r\n[projects."/b"]\r\ntrust_level = "trusted"\r\n',
  );
  saveAndRead('projects = { "/a" = { x = 1 } }\n', edit);
  expect(readToml(file)).toEqual({ projects: { "/a": { x: 1 }, "/b": { trust_level: "trusted" } } });
});

test('a switch to automatic review and back ends at "command"', () => {
  const text = "# mine\r\napprovals_reviewer = 'command' # why\r\n";
  writeFileSync(file, text);
  for (const value of ["auto_review", "guardian_subagent", "user"]) {
    saveSettings(file, [{ path: ["approvals_reviewer"], value }], readToml(file).approvals_reviewer);
  }
  expect(readFileSync(file, "utf8")).toBe(text);
});

test("the text for stock Codex keeps the number of every other line", () => {
  const text = `'approvals_reviewer' = 'command'\r\napprovals_reviewer_command = [\r\n  "a", # ]\r\n]\r\nmodel = "x"`;
  expect(toStockConfigText(text)).toBe('\n\n\n\nmodel = "x"');
  expect(toStockConfigText('approvals_reviewer = "user"')).toBe('approvals_reviewer = "user"');
});

test("the highest layer chooses the sandbox, by either key", () => {
  expect(flattenLayers({ sandbox_mode: "danger-full-access", a: 1 }, { default_permissions: ":read-only" })).toEqual({
    default_permissions: ":read-only",
    a: 1,
  });
});

test("relative paths start at their file's directory, and other text stays", () => {
  const nonPathSettings = { model: "a/b", sqlite_home: "~/db", mcp_servers: { s: { env: { log_dir: "x" } } } };
  expect(
    resolveRelativePaths({ ...nonPathSettings, log_dir: "../logs", skills: { config: [{ path: "s" }] } }, "/h/c"),
  ).toEqual({
    ...nonPathSettings,
    log_dir: "/h/logs",
    skills: { config: [{ path: "/h/c/s" }] },
  });
});

test("a symlink to CODEX_HOME is not a project's config directory", () => {
  const [codexHome, project] = [join(directory, "dotfiles"), join(directory, "project")];
  mkdirSync(codexHome);
  mkdirSync(join(project, ".codex"), { recursive: true });
  symlinkSync(codexHome, join(directory, ".codex"));
  const directories = findProjectConfigDirectories(project, codexHome);
  expect(directories.filter((path) => path.startsWith(directory))).toEqual([join(project, ".codex")]);
});
