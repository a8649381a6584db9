import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { listLocales, readNamespace } from "./catalogue.ts";

const PLURAL = /_(one|two|few|many|other)$/;
const CALLS_SAFE = /\b(safe|safely|harmless|seguro|inofensivo|ungefährlich|harmlos)\b|是安全的|很安全|安全です/i;

function flattenMessages(tree, prefix = "") {
  return Object.entries(tree).flatMap(([name, value]) =>
    typeof value === "string" ? [[prefix + name, value]] : flattenMessages(value, `${prefix}${name}.`),
  );
}

/** For each key, the placeholders of its general form. `count` is left out: a language may not need to say it. */
function getPlaceholders(messages) {
  const general = messages.filter(([key]) => !PLURAL.test(key) || key.endsWith("_other"));
  const extractNames = (text) => [...new Set(text.match(/\{\{(?!count\}).*?\}\}/g))].sort().join();
  return Object.fromEntries(general.map(([key, text]) => [key.replace(PLURAL, ""), extractNames(text)]));
}

describe.each(listLocales())("%s", (locale) => {
  test("has the namespaces of English", () => {
    expect(readdirSync(`locales/${locale}`)).toEqual(readdirSync("locales/en"));
  });

  test.each(readdirSync("locales/en").map((file) => file.replace(".json", "")))("%s is complete", (namespace) => {
    const messages = flattenMessages(readNamespace(locale, namespace));
    expect(getPlaceholders(messages)).toEqual(getPlaceholders(flattenMessages(readNamespace("en", namespace))));

    const keys = new Set(messages.map(([key]) => key));
    const forms = [...new Set([0, 1, 2, 5].map((count) => new Intl.PluralRules(locale).select(count)))];
    const needed = [...keys]
      .filter((key) => PLURAL.test(key))
      .flatMap((key) => forms.map((form) => key.replace(PLURAL, `_${form}`)));
    expect(needed.filter((key) => !keys.has(key))).toEqual([]);

    const isFaulty = (text) =>
      /\$t\(|\{\{(?!\w+\}\})/.test(text) || CALLS_SAFE.test(text) || (!text && namespace !== "language");
    expect(messages.filter(([, text]) => isFaulty(text))).toEqual([]);
  });
});
