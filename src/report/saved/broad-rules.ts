import { join } from "shlex";
import {
  DELETE_HOME_COMMAND,
  HARMFUL_COMMANDS,
  INERT_PROGRAMS,
  INTERPRETERS,
  PACKAGE_RUNNERS,
  WRAPPERS,
} from "./continuations.ts";

const MAX_WRAPPER_DEPTH = 8;
const TAKE_GLOBAL_OPTIONS =
  /^(git|gh|docker|podman|kubectl|oc|helm|aws|gcloud|terraform|npm|pnpm|yarn|apt|apt-get|systemctl)$/;
const GLOBAL_OPTION_WITH_VALUE =
  /^(-[CcnRH]|--(context|namespace|profile|region|project|prefix|filter|cwd|repo|git-dir))$/;

let patternCache: { harmful: string[][]; wrappers: string[][]; runners: string[][] } | undefined;

function getPatterns(): NonNullable<typeof patternCache> {
  const split = (lines: readonly string[]): string[][] => lines.map((line) => line.split(" "));
  patternCache ??= { harmful: split(HARMFUL_COMMANDS), wrappers: split(WRAPPERS), runners: split(PACKAGE_RUNNERS) };
  return patternCache;
}

function matchesWord(pattern: string | undefined, word: string | undefined): boolean {
  return word !== undefined && pattern?.includes(word) === true && pattern.split("|").includes(word);
}

/** The words to append to the rule `words` so that it matches the harmful command `pattern`. */
function completePattern(pattern: readonly string[], words: readonly string[]): string | undefined {
  let matchedCount = 0;
  while (pattern[matchedCount] !== "*" && matchesWord(pattern[matchedCount], words[matchedCount])) matchedCount++;
  if (matchedCount === 0 || (matchedCount < words.length && pattern[matchedCount] !== "*")) return undefined;
  const rest = pattern.slice(matchedCount).filter((word) => word !== "*");
  // A word that is already in the rule is not repeated, unless it may take the next word as its value.
  const isStandalone = (word: string, index: number): boolean => rest.length === 1 || (index === 0 && word === "-rf");
  const added = rest.filter((word, index) => !(isStandalone(word, index) && words.includes(word)));
  return added.map((word) => word.split("|")[0]).join(" ") || undefined;
}

function findCodeContinuation([program = "", ...rest]: readonly string[]): string | undefined {
  const interpreter = INTERPRETERS.find(({ name }) => name.test(program));
  if (!interpreter) return undefined;
  const { option, takesCode, code } = interpreter;
  if (takesCode.test(rest.at(-1) ?? "")) return code;
  if (rest[0] === "-m" && (rest.length === 1 || rest[1] === "pip")) {
    const words = rest.length === 1 ? ["pip"] : rest.slice(1);
    const added = findContinuation(words, 0);
    return added && (rest.length === 1 ? `pip ${added}` : added);
  }
  if (rest.at(-1) === "-") return "< any-script";
  return rest.every((word) => word.startsWith("-")) ? `${option} ${code}` : undefined;
}

/** The operands after a wrapper's own name, from the first one that is neither an option nor an assignment. */
function getWrapperOperands(pattern: readonly string[], words: readonly string[]): string[] | undefined {
  const name = pattern.filter((word) => !word.startsWith("<"));
  if (!name.every((word, index) => matchesWord(word, words[index]))) return undefined;
  const rest = words.slice(name.length);
  const start = rest.findIndex((word, index) => !/^-|^\w+=/.test(word) && !/^-[uIp]$/.test(rest[index - 1] ?? ""));
  return start < 0 ? [] : rest.slice(start);
}

function findWrapperContinuation(words: readonly string[], depth: number): string | undefined {
  for (const pattern of getPatterns().wrappers) {
    const operands = getWrapperOperands(pattern, words);
    if (!operands) continue;
    const needed = pattern.filter((word) => word.startsWith("<")).map((word) => word.slice(1, -1));
    const inner = operands.slice(needed.length).filter((word) => word !== "--");
    if (inner.length === 0) return [...needed.slice(operands.length), DELETE_HOME_COMMAND].join(" ");
    const isPrivileged = /^(sudo|doas|pkexec)$/.test(words[0] ?? "");
    const added = depth < MAX_WRAPPER_DEPTH ? findContinuation(inner, depth + 1) : undefined;
    return added ?? (isPrivileged ? "ANY-ARGUMENTS" : undefined);
  }
  return getPatterns().runners.some((pattern) => getWrapperOperands(pattern, words)?.length === 0)
    ? "any-package"
    : undefined;
}

/** `git -C app push` is as broad as `git push`. */
function stripGlobalOptions(program: string, words: readonly string[]): readonly string[] {
  if (!TAKE_GLOBAL_OPTIONS.test(program)) return words;
  const isValue = (index: number): boolean => GLOBAL_OPTION_WITH_VALUE.test(words[index - 1] ?? "");
  const start = words.findIndex((word, index) => !word.startsWith("-") && !isValue(index));
  return start < 0 ? [] : words.slice(start);
}

function findContinuation([path = "", ...rest]: readonly string[], depth: number): string | undefined {
  const program = (path.split(/[/\\]/).at(-1) ?? "").toLowerCase().replace(/\.exe$/, "");
  const words = [program, ...stripGlobalOptions(program, rest)];
  const added = findCodeContinuation(words) ?? findWrapperContinuation(words, depth);
  if (added) return added;
  for (const pattern of getPatterns().harmful) {
    const harmful = completePattern(pattern, words);
    if (harmful) return harmful;
  }
  const isBareProgram = depth === 0 && rest.length === 0 && !INERT_PROGRAMS.split(" ").includes(program);
  return isBareProgram ? "ANY-ARGUMENTS" : undefined;
}

/** For a broad prefix rule, another command that it would allow. For a narrow one, nothing. */
export function findBroadRuleExample(tokens: readonly string[]): string | undefined {
  const added = tokens.length === 0 ? DELETE_HOME_COMMAND : findContinuation(tokens, 0);
  return added && `${join([...tokens])} ${added}`.trimStart();
}
