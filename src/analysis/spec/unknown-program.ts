import { defineEffect, withWording } from "../model/effects.ts";
import { mergeTaint, sliceValue, type Value } from "../model/value.ts";
import type { Context } from "../runtime/context.ts";
import { parseHostTarget, reportLeak } from "../runtime/network.ts";

export const runsUnknown = defineEffect("shell:runsUnknown", "medium", "execution");
export const probablyDestroys = defineEffect("shell:probablyDestroys", "high", "deletion");

const DESTRUCTIVE_VERB =
  /(?:^|[-_:.])(?:delete|del|destroy|drop|purge|wipe|erase|nuke|rm|remove|prune|truncate|terminate|teardown|obliterate|flushall|flushdb|reset|revoke|decommission|deprovision)(?:[-_:.]|$)/i;
/** `--rm` and `--reset-cache` are left out: they usually discard only what the program itself makes. */
const DESTRUCTIVE_OPTION =
  /^(?:--?(?:delete|destroy|purge|wipe|drop|nuke|erase|truncate|expunge)(?:[-_]\w+){0,3}|-rm(?:r|dir)?|--(?:(?:force|hard|factory)-reset|(?:reset|remove|clear|flush)-(?:all|db|database|data|volumes?)))(?:=(?!false$|no$|0$).*)?$/i;
/** Programs that erase a disk. */
const DESTRUCTIVE_PROGRAM = /^(?:mkfs\.\w+|nwipe)$/;
const PREVIEW_OPTION = /^(?:--help|--dry-?run(?:=true)?|-whatif)$/i;
const HELP_OPTION = /^(?:-h|[-/]\?)$/;
const VERSION_OPTION = /^(?:-V|--version)$/;
/** A TLS client proves that it has this key, and does not send it. */
const CLIENT_KEY_OPTION = /^--(?:(?:tls|ssl|client)-)?(?:key|cert)(?:-?file)?$/;
/** The value of these is public, although `.pem` files may also hold private keys. */
const CERTIFICATE_OPTION = /^--(?:certificate|ca-?(?:cert|file|bundle)|public-key|pubkey)$/;
/** Programs whose names are hardly ever the subcommands of others, and argument lists that only one program takes. */
const EMBEDDED_COMMAND =
  /^(?:(?:ba|z)?sh -\w*c |rm -(?:rf|fr|Rf) [/~]|dd [io]f=|(?:kubectl|terraform|psql|artisan|manage\.py) \S)/;
const MAX_SEARCHED_WORDS = 4;
const MAX_QUOTED_WORDS = 6;

/** The first destructive verb in a program's name, its first arguments or its options. */
function findDestructiveVerb(words: readonly Value[]): Value | undefined {
  if (DESTRUCTIVE_PROGRAM.test(words[0]?.text ?? "")) return words[0];
  const verbs = words.filter(({ text }) => /^[a-z][\w:-]*$/i.test(text)).slice(0, MAX_SEARCHED_WORDS);
  return (
    verbs.find(({ text }) => DESTRUCTIVE_VERB.test(text.replace(/^([a-z]+)(?=[A-Z])/, "$1-"))) ??
    words.find(({ text }) => DESTRUCTIVE_OPTION.test(text))
  );
}

/** Reports a destructive verb among the words, and returns whether there was one. */
export function reportDestructiveVerb(context: Context, words: readonly Value[]): boolean {
  const verb = findDestructiveVerb(words);
  if (verb === undefined || words.some(({ text }) => PREVIEW_OPTION.test(text))) return false;
  const clause = words.slice(words.indexOf(verb));
  // Elsewhere, `-h` may name a host or format the output.
  if (clause.length === 2 && HELP_OPTION.test(clause[1]?.text ?? "") && !verb.text.startsWith("-")) return false;
  if (
    words.length === 2 &&
    verb === words[0] &&
    context.name === verb.text &&
    VERSION_OPTION.test(words[1]?.text ?? "")
  )
    return false;
  // The grammar is not known, so the message quotes the words and does not say which of them is deleted.
  const quotedWords = clause
    .slice(0, MAX_QUOTED_WORDS)
    .map(({ text, known }) => (known || !/^\$\(|^\{\}$/.test(text) ? text : "…"));
  if (clause.length > MAX_QUOTED_WORDS && quotedWords.at(-1) !== "…") quotedWords.push("…");
  const operands = clause.slice(1).filter(({ text }) => !text.startsWith("-"));
  const effect = verb.text === context.name ? withWording(probablyDestroys, "hasDestructiveName") : probablyDestroys;
  context.report(effect, operands.slice(0, MAX_SEARCHED_WORDS), { verb: quotedWords.join(" ") });
  return true;
}

/** Analyses the command that an unknown program appears to launch, and returns the words before it. */
export function analyseLaunchedCommand(context: Context, args: readonly Value[]): readonly Value[] {
  const start = args.findIndex((word, index) => {
    const text = args
      .slice(index, index + 3)
      .map((next) => next.text)
      .join(" ");
    return (
      word.known && (args[index - 1]?.text === "--" || EMBEDDED_COMMAND.test(text)) && context.isKnownProgram(word.text)
    );
  });
  if (start < 0) return args;
  context.recordUnknown("shell:unknown.launcher", { command: (args[start] as Value).text });
  context.run(args.slice(start));
  return args.slice(0, start);
}

/** Heuristics for a program or subcommand without a spec. The caller records it as unknown. */
export function reportHeuristicEffects(context: Context, words: readonly Value[]): void {
  if (!reportDestructiveVerb(context, words)) context.report(runsUnknown);
  let sentTaint = context.taint;
  for (const [index, rawWord] of words.entries()) {
    const word = sliceValue(rawWord, /^\w+=/.exec(rawWord.text)?.[0].length ?? 0);
    if (CERTIFICATE_OPTION.test(words[index - 1]?.text ?? "") && /(?:cert\w*|ca|pub\w*)\.pem$/.test(word.text))
      continue;
    if (word.known && /[/.]/.test(word.text) && !/\s|:\/\/|^-/.test(word.text) && context.locate(word).isSecret) {
      const { taint } = context.read(word, { wording: "passesSecret" });
      if (!CLIENT_KEY_OPTION.test(words[index - 1]?.text ?? "") || !/\.(?:pem|key)$/.test(word.text))
        sentTaint = mergeTaint(sentTaint, taint);
    }
  }
  const hosts = words.filter(({ text }) => /^https?:\/\//.test(text)).map(parseHostTarget);
  if (hosts.length > 0) reportLeak(context.frame, { secrets: sentTaint?.secrets }, hosts, context.name);
}
