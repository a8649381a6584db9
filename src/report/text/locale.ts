import { DEFAULT_LOCALE, listLocales, readNamespace } from "./catalogue.ts";

/** locales/LANG/language.json: how to recognise the language. */
interface LanguageProfile {
  /** Other tags that it serves, separated by spaces. */
  tags: string;
  /** Common words that its neighbours lack, separated by spaces. */
  words: string;
  /** For a language without spaces: a pattern for runs of its script. */
  script: string;
  /** Characters that set it apart from another language of the same script. */
  marks: string;
}

export interface LocaleHints {
  setting?: string | undefined;
  userText?: string | undefined;
  env?: Readonly<Record<string, string | undefined>>;
}

const SAMPLE_LENGTH = 1000;
const MIN_SCORE = 2;
/** Code, quotations and paths say nothing about the language of the person who pasted them. */
const NOT_PROSE = /```[\s\S]*?(?:```|$)|`[^`\n]*`|"[^"\n]*"|[\w.~:-]*[/\\_](?:\S{0,40}\.\w+|[!-~]*)/g;

const languages = new Map<string, Partial<LanguageProfile>>();

function getLanguageProfile(locale: string): Partial<LanguageProfile> {
  const language = languages.get(locale) ?? readNamespace<LanguageProfile>(locale, "language");
  languages.set(locale, language);
  return language;
}

/** The language for a tag such as `zh-Hant-HK` or `de_AT.UTF-8`, if there is one. */
export function matchLocale(tag: string | undefined): string | undefined {
  if (tag && listLocales().includes(tag)) return tag;
  const parts = (tag ?? "")
    .toLowerCase()
    .replace(/[.@].*/s, "")
    .split(/[-_]/);
  for (; parts[0]; parts.pop()) {
    const requestedTag = parts.join("-");
    const match =
      listLocales().find((locale) => locale.toLowerCase() === requestedTag) ??
      listLocales().find((locale) => getLanguageProfile(locale).tags?.toLowerCase().split(" ").includes(requestedTag));
    if (match) return match;
  }
  return undefined;
}

function getSystemLocale(env: NonNullable<LocaleHints["env"]>): string | undefined {
  const posix = env.LC_ALL || env.LC_MESSAGES || env.LANG;
  if (!posix && process.platform === "win32") return matchLocale(Intl.DateTimeFormat().resolvedOptions().locale);
  if (/^(C|POSIX)(\.|$)/.test(posix ?? "")) return undefined;
  return [...(env.LANGUAGE?.split(":") ?? []), posix].map(matchLocale).find(Boolean);
}

function scoreLocale(locale: string, prose: string, written: ReadonlySet<string>): number {
  const { words = "", script, marks = "" } = getLanguageProfile(locale);
  if (!script) return words.split(" ").filter((word) => written.has(word)).length;
  const letters = prose.match(new RegExp(script, "gu"))?.join("") ?? "";
  // Marks only break ties, so together they weigh less than one letter.
  return letters.length + [...letters].filter((letter) => marks.includes(letter)).length / (SAMPLE_LENGTH + 1);
}

/** The languages with the most evidence; several when the text fits them equally. */
function detectLocales(text: string): string[] {
  const prose = text.slice(0, SAMPLE_LENGTH).replace(NOT_PROSE, " ").toLowerCase();
  const written = new Set(prose.match(/[a-z\u00df-\u052f]+/g));
  const scores = listLocales().map((locale) => scoreLocale(locale, prose, written));
  const best = Math.max(MIN_SCORE, ...scores);
  return listLocales().filter((_, index) => scores[index] === best);
}

/** The setting, else the language that the user evidently writes in, else the system's, else English. */
export function chooseLocale({ setting, userText, env = process.env }: LocaleHints = {}): string {
  const chosen = matchLocale(setting);
  if (chosen) return chosen;
  const written = userText ? detectLocales(userText) : [];
  const system = getSystemLocale(env) ?? DEFAULT_LOCALE;
  return written.includes(system) ? system : (written[0] ?? system);
}
