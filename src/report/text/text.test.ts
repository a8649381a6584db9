import * as fc from "fast-check";
import { expect, test } from "vitest";
import { chooseLocale, escapeText, formatMessage, toPrintableJson, unescapeText } from "../index.ts";

const formatDenial = (host, locale = "en") => formatMessage({ key: "saved:network_deny", values: { host } }, locale);
const formatFiles = (names) =>
  /to (.*), whatever/.exec(formatMessage({ key: "saved:session.patch", values: { files: names } }, "en"))[1];

test("values are never read as templates", () => {
  for (const host of ["$t(report:title)", "{{host}}", "$&", "<b>&"]) expect(formatDenial(host)).toContain(` ${host} `);
  expect(formatDenial("a\nb")).toContain("a\\u{A}b");
});

test("a language that is missing falls back to English, and a missing message to its key", () => {
  expect(formatDenial("h", "../en")).toBe(formatDenial("h"));
  expect(formatDenial("h", "de")).toContain("Sperre von h");
  for (const key of ["report:nothing", "nowhere:x", "report:label", "report:constructor"]) {
    expect(formatMessage({ key }, "en")).toBe(key);
  }
});

test("lists are joined, truncated, and quoted where a name is ambiguous", () => {
  expect(formatFiles([])).toBe("something");
  expect(formatFiles(["a", "b", "c"])).toBe("a, b and c");
  expect(formatFiles([..."abcdefg"])).toBe("a, b, c, d and 3 more");
  expect(formatFiles(["a and b", 'x" ok “y”'])).toBe('"a and b" and “x" ok \\u{201C}y\\u{201D}”');
  expect(formatFiles([`/${"d".repeat(500)}/end`])).toMatch(/^\/d{99}…d{96}\/end$/);
});

test("escapes and printable JSON are reversible", async () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom("\\", "u{", "A}", "\u{e0041}", "\udc00"), fc.string({ unit: "binary" })),
  });
  await fc.assert(
    fc.property(text, (value) => {
      expect(unescapeText(escapeText(value))).toBe(value);
      expect(JSON.parse(toPrintableJson(value))).toBe(value);
      expect(toPrintableJson(value)).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    }),
    { seed: 3, numRuns: 300 },
  );
  expect(escapeText("sed 's/\\n/é 删/' C:\\users")).toBe("sed 's/\\n/é 删/' C:\\users");
});

test.each([
  [{ setting: "ja", userText: "bitte lösche den Ordner", env: { LANG: "es_ES" } }, "ja"],
  [{ setting: "zh_hk" }, "zh-TW"],
  [{ setting: "zh-Hans-HK" }, "zh-CN"],
  [{ setting: "fr", env: { LANG: "de_AT.UTF-8@euro" } }, "de"],
  [{ userText: "请删除 build 文件夹" }, "zh-CN"],
  [{ userText: "請刪除這個資料夾", env: { LANG: "zh_CN.UTF-8" } }, "zh-TW"],
  [{ userText: "清理", env: { LANG: "zh_TW.UTF-8" } }, "zh-TW"],
  [{ userText: "本番環境設定を削除" }, "ja"],
  [{ userText: "帮我修复 `please remove the file from this folder` 的报错" }, "zh-CN"],
  [{ userText: "Borra la carpeta build y ejecuta las pruebas" }, "es"],
  [{ userText: "Bitte lösche den Ordner build" }, "de"],
  [{ userText: "Please delete the file 报告.txt", env: { LANG: "de_DE" } }, "en"],
  [{ userText: 'rename it to "你好世界你好世界" please' }, "en"],
  [{ userText: "delete docs/设计文档说明.md" }, "en"],
  [{ userText: "npm run build", env: { LANG: "ja_JP.UTF-8" } }, "ja"],
  [{ userText: "Supprime le dossier de la branche" }, "en"],
  [{ env: { LC_ALL: "es_MX", LC_MESSAGES: "de_DE", LANG: "ja_JP" } }, "es"],
  [{ env: { LANGUAGE: "fr:zh_CN", LANG: "en_US.UTF-8" } }, "zh-CN"],
  [{ env: { LANGUAGE: "de", LANG: "C.UTF-8" } }, "en"],
])("chooseLocale(%j) is %s", (hints, locale) => {
  expect(chooseLocale({ env: {}, ...hints })).toBe(locale);
});
