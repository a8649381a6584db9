import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { KEYS, runProcess, Tui, withTestEnvironment } from "../../harness/index.ts";
import { STOCK } from "./compare.ts";
import { UNSUPPORTED_COMMANDS } from "./unsupported-commands.ts";

/** Each name in the first column of the page's tables, with its status. */
const STATUS = new Map(
  [...readFileSync("docs/drop-in.md", "utf8").matchAll(/^\| (.*?) \| (.*) \|$/gm)].flatMap(([, names = "", status]) =>
    [...names.matchAll(/`(.*?)`/g)].map(([, name]) => [name, status] as const),
  ),
);
const GATED = [
  "",
  "resume",
  "fork",
  "agents",
  "exec",
  "exec resume",
  "exec fork",
  "exec review",
  "review",
  "app-server",
];
const findUnlisted = (names: Iterable<string>) => [...new Set(names)].filter((name) => !STATUS.has(name));

test.concurrent("the page lists every command and flag, hidden ones too", () =>
  withTestEnvironment({}, async (environment) => {
    // The completion script has all that `--help` shows, and what it hides.
    const { stdout } = await runProcess(environment, STOCK, ["completion", "bash"]);
    const names = GATED.flatMap((command) => {
      const label = ["codex", ...command.split(/[ -]/).filter(Boolean)].join("__");
      const words = stdout.split(` ${label})\n`)[1]?.split('"')[1]?.split(" ") ?? [];
      expect(words).toContain("--help");
      const subcommands = words.filter((word) => /^[a-z]{2}/.test(word) && word !== "help");
      return [
        ...words.filter((word) => word.startsWith("--")),
        ...subcommands.map((word) => `${command} ${word}`.trim()),
      ];
    });
    expect(findUnlisted(names)).toEqual([]);
  }));

test.concurrent("the page lists every entry of the slash menu", () =>
  withTestEnvironment({}, async (environment) => {
    const tui = await Tui.start(environment, STOCK);
    const getSelectedEntry = () => /^› (\/[\w-]+) {2}/m.exec(tui.getScreen())?.[1];
    tui.press("/");
    const names: string[] = [];
    let name = await tui.waitFor("the menu", getSelectedEntry);
    while (!names.includes(name)) {
      names.push(name);
      tui.press(KEYS.down);
      name = await tui.waitFor("the next entry", () => getSelectedEntry() !== names.at(-1) && getSelectedEntry());
    }
    expect(names.length).toBeGreaterThan(40);
    expect(findUnlisted(names)).toEqual([]);
  }));

test("the page doesn't call anything the same that is refused", () => {
  for (const name of Object.keys(UNSUPPORTED_COMMANDS))
    expect(STATUS.get(name), name).toMatch(/^(Outside the gate|Refused)/);
});
