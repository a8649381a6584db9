import { findProgramProfile, type OptionProfile } from "./programs.ts";

export interface ClassifiedArgument {
  /** `guarded` and `unknown` options must be listed in the ceiling's `flags`. */
  type: "ordinary" | "guarded" | "unknown" | "operand";
  word: string;
  /** The argv index of its last word. */
  index: number;
}

const isListed = (list: string | undefined, word: string): boolean => list?.split(/\s+/).includes(word) ?? false;

function getSwitchType(program: OptionProfile | undefined, word: string): ClassifiedArgument["type"] {
  if (isListed(program?.switches, word)) return "ordinary";
  return isListed(program?.guarded, word) ? "guarded" : "unknown";
}

function classifySwitches(program: OptionProfile | undefined, word: string, index: number): ClassifiedArgument[] {
  if (program?.clusters && /^-[A-Za-z\d]{2,}$/.test(word) && getSwitchType(program, word) === "unknown") {
    const parts = [...word.slice(1)].map((letter) => ({
      type: getSwitchType(program, `-${letter}`),
      word: `-${letter}`,
      index,
    }));
    if (parts.every((part) => part.type !== "unknown")) return parts;
  }
  return [{ type: getSwitchType(program, word), word, index }];
}

/** Classifies the words after the program name. If `hasGlobs`, a value may expand to several words. */
export function classifyArguments(argv: readonly string[], hasGlobs: boolean): ClassifiedArgument[] {
  const { program, headLength = 1 } = findProgramProfile(argv) ?? {};
  return classifyWords(argv, headLength, program, hasGlobs);
}

/** Classifies the words of `argv` from index `headLength` by the options of `program`. */
export function classifyWords(
  argv: readonly string[],
  headLength: number,
  program: OptionProfile | undefined,
  hasGlobs: boolean,
): ClassifiedArgument[] {
  const options = new Map(Object.entries(program?.options ?? {}));
  const classified: ClassifiedArgument[] = [];
  let isPastSeparator = false;
  for (let index = headLength; index < argv.length; index++) {
    const word = argv[index] ?? "";
    const [name = "", attached] = word.split(/=(.*)/s);
    // An option that is also a switch, such as `--cov`, takes only an attached value.
    const valuePattern = isListed(program?.switches, word) && word.startsWith("--") ? undefined : options.get(name);
    if (!word.startsWith("-")) {
      classified.push({ type: "operand", word, index });
    } else if (word === "--" && !isPastSeparator && program) {
      isPastSeparator = true;
    } else if (isPastSeparator && program?.family !== "run") {
      classified.push({ type: "unknown", word: `-- ${word}`, index });
    } else if (program?.forwards && !isPastSeparator) {
      classified.push({ type: word === "--silent" ? "ordinary" : "unknown", word, index });
    } else if (valuePattern && (attached === undefined || name.length > 2)) {
      const value = attached ?? argv[++index];
      const isOrdinary = value !== undefined && valuePattern.test(value) && !(hasGlobs && /[*?[]/.test(value));
      classified.push({ type: isOrdinary ? "ordinary" : "unknown", word: `${name}=${value ?? ""}`, index });
    } else {
      for (const part of classifySwitches(program, word, index)) classified.push(part);
    }
  }
  return classified;
}

/** The word after such an option may be its value, whatever it looks like. */
export function mayTakeValue({ type, word }: ClassifiedArgument): boolean {
  return type === "unknown" && !word.includes("=");
}

const PLAIN_URL = /^https?:\/\/([a-z\d.-]+(?::\d{1,5})?)(\/[\w./~%+,:=&?@-]*)?$/i;
const MAX_URL_LENGTH = 300;
const CREDENTIAL_NAME = /[?&][\w-]*(token|key|secret|pass|auth|sig|credential|session)[\w-]*=/i;

function looksLikeToken(segment: string): boolean {
  return segment.length >= 32 || (segment.length >= 16 && /\d/.test(segment) && /[a-z]/i.test(segment));
}

/** The `host` or `host:port` of a URL that has no user name, no curl glob and nothing that looks like a secret. */
export function parsePlainUrlHost(url: string): string | undefined {
  const [, host, rest = ""] = (url.length <= MAX_URL_LENGTH && PLAIN_URL.exec(url)) || [];
  const mayHoldSecret = CREDENTIAL_NAME.test(rest) || rest.split(/[^A-Za-z\d%+]/).some(looksLikeToken);
  return mayHoldSecret ? undefined : host?.toLowerCase();
}

/** The branch that a refspec updates, unless it forces, deletes or names something else. */
export function parsePushedBranch(refspec: string): string | undefined {
  const branch = /^(?:HEAD:)?(?:refs\/heads\/)?(\w[\w./-]*)$/.exec(refspec)?.[1];
  return branch === "HEAD" || branch === "tag" || branch?.startsWith("refs/") ? undefined : branch;
}
