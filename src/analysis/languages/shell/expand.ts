import type { ParsedScript, Word, WordPart } from "unbash";
import { createLiteral, createToken, createUnknownValue, joinValues, type Value } from "../../model/value.ts";
import { Context } from "../../runtime/context.ts";
import { getVariableValue } from "../../runtime/environment.ts";
import { type Frame, getHomeDirectory, getWorkingDirectories } from "../../runtime/frame.ts";
import { INHERITED, PLACEHOLDER } from "../../runtime/scope.ts";
import { createNumber } from "./arithmetic.ts";
import { expandBraces } from "./braces.ts";
import { recordUnknownSyntax } from "./dialect.ts";
import { createBranchFrame } from "./evaluate.ts";
import { assembleWord, FieldSplitter, replacePlaceholder } from "./fields.ts";
import { hasAmbiguousHereDocument } from "./here-documents.ts";
import { runNestedSubstitutions } from "./nested-substitutions.ts";
import { expandParameter } from "./parameters.ts";
import { runParsedScript } from "./script.ts";
import { expandZshParameter } from "./zsh/parameters.ts";
import { applyQualifiers, isQualifier, selectMatches } from "./zsh/qualifiers.ts";

const MAX_COMBINATIONS = 16;

/**
 * The expansion of one command's words. If variables have several possible values, `combinationIndex` selects one
 * combination.
 */
export class Expansion {
  combinationCount = 1;
  private selectedIndexes?: Map<string, number>;
  readonly frame: Frame;
  private readonly combinationIndex: number | undefined;

  /** Without a `combinationIndex`, a variable with several possible values is unknown. */
  constructor(frame: Frame, combinationIndex?: number) {
    this.frame = frame;
    this.combinationIndex = combinationIndex;
  }

  selectAlternative<Option>(name: string, options: readonly Option[]): Option | undefined {
    if (options.length === 1) return options[0];
    this.selectedIndexes ??= new Map();
    if (!this.selectedIndexes.has(name)) {
      if (this.combinationIndex === undefined || this.combinationCount * options.length > MAX_COMBINATIONS)
        return undefined;
      this.selectedIndexes.set(name, Math.floor(this.combinationIndex / this.combinationCount) % options.length);
      this.combinationCount *= options.length;
    }
    return options[this.selectedIndexes.get(name) as number];
  }

  /** Runs a command substitution, and returns what it prints. */
  runSubstitution(
    { script, text, pos }: { script: ParsedScript | undefined; text: string; pos: number },
    stdin = this.frame.stdin,
  ): Value {
    // The parser accepts `${ command` without its closing brace.
    if (text.startsWith("${") && !text.endsWith("}"))
      new Context(this.frame, "bash").checkCode(createUnknownValue(text));
    if (script && hasAmbiguousHereDocument(script, text, pos))
      new Context(this.frame, "bash").checkCode(createUnknownValue(text));
    const inner = createBranchFrame(this.frame, { stdin, redirections: [], isOutputCaptured: !text.startsWith(">") });
    const [onlyStatement] = script?.commands.length === 1 ? script.commands : [];
    let output = runParsedScript(inner, script);
    const bareRedirection =
      onlyStatement?.command.type === "Command" && !onlyStatement.command.name
        ? onlyStatement.command.redirects[0]
        : undefined;
    if (bareRedirection?.operator === "<" && bareRedirection.target && inner.dialect !== "zsh") {
      output = new Context(inner, "bash").read(expandString(new Expansion(inner), bareRedirection.target));
    }
    if (!output.known && !output.isPlainToken && !output.template) return { ...output, text, ifEmpty: undefined };
    let end = output.text.length;
    while (output.text[end - 1] === "\n") end--;
    return { ...output, text: output.text.slice(0, end) };
  }
}

/** Calls `expand` once for each combination of the values that the variables it reads may have. */
export function forEachCombination(frame: Frame, expand: (expansion: Expansion) => void): void {
  for (let combinationIndex = 0, combinationCount = 1; combinationIndex < combinationCount; combinationIndex++) {
    const expansion = new Expansion(frame, combinationIndex);
    expand(expansion);
    combinationCount = Math.max(combinationCount, expansion.combinationCount);
  }
}

function resolveTildePrefix(frame: Frame, user: string): Value {
  if (user === "")
    return frame.scope.get("HOME")[0] === INHERITED
      ? createLiteral(getHomeDirectory(frame))
      : getVariableValue(frame, "HOME");
  if (user === "+") return getWorkingDirectories(frame)[0] as Value;
  if (user === "-") return getVariableValue(frame, "OLDPWD");
  if (/^[-+]?\d+$/.test(user)) return createUnknownValue(`~${user}`);
  if (frame.dialect === "zsh" && user !== "root" && !getHomeDirectory(frame).endsWith(`/${user}`)) {
    // A named directory: any variable that holds an absolute path, or one from a start-up file.
    const namedDirectory = getVariableValue(frame, user);
    if (namedDirectory.known && namedDirectory.text.startsWith("/")) return namedDirectory;
    recordUnknownSyntax(frame, `~${user}`);
  }
  return createToken(
    user === "root"
      ? "/root"
      : getHomeDirectory(frame).endsWith(`/${user}`)
        ? getHomeDirectory(frame)
        : `/home/${user}`,
  );
}

/** `~` expands at the start of a word, and after the `=` of a word that has the form of an assignment. */
function addLeadingLiteral(
  frame: Frame,
  part: { text: string; value: string },
  isOnlyPart: boolean,
  fields: FieldSplitter,
): void {
  const [matched, name = "", user = "", slash] = /^([A-Za-z_]\w*=)?~([\w.+-]*)(?=(\/)|$)/.exec(part.text) ?? [];
  if (matched === undefined || !(slash || isOnlyPart)) {
    fields.add(createLiteral(part.value));
    return;
  }
  fields.add(joinValues([name, resolveTildePrefix(frame, user), part.value.slice(matched.length)]));
}

function addPart(expansion: Expansion, part: WordPart, fields: FieldSplitter, quoted: boolean): void {
  const { frame } = expansion;
  const isZsh = frame.dialect === "zsh";
  const addResult = (value: Value, isSplit = !quoted): void => {
    frame.budget.consume("characters", value.text.length);
    if (isSplit) fields.addUnquoted(value, !isZsh);
    else if (quoted || value.text !== "" || !value.known) fields.add(value);
  };
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      fields.add(createLiteral(part.value));
      break;
    case "AnsiCQuoted":
      fields.add(createLiteral(part.value.replace(/\0.*/s, "")));
      break;
    case "DoubleQuoted":
    case "LocaleString":
      if (part.parts.length === 0) fields.add(createLiteral(""));
      for (const inner of part.parts) addPart(expansion, inner, fields, true);
      break;
    case "Glob":
    case "ExtendedGlob":
    case "BraceExpansion":
      if (part.parts) runNestedSubstitutions(frame, part);
      // Where the caller's shell turns out to be zsh, a qualifier such as `*(e:code:)` runs code for each match.
      if (part.type === "ExtendedGlob" && /^(?:#q)?[.@/N]*(?:e\W|\+)/.test(part.pattern)) {
        new Context(frame, "zsh").checkCode(createUnknownValue(part.text));
      }
      if (isZsh && part.type === "ExtendedGlob") {
        // Alternatives match a subset of `*`, plus the hidden files that they name.
        if (isQualifier(part) || /(?:^|\|)\./.test(part.pattern)) recordUnknownSyntax(frame, part.text.slice(1));
        fields.add({ text: "*", known: true, glob: true });
      } else fields.add({ text: part.text, known: true, glob: part.type !== "BraceExpansion" });
      break;
    case "SimpleExpansion":
    case "ParameterExpansion": {
      const zshParameter = isZsh ? expandZshParameter(expansion, part, quoted) : undefined;
      for (const [index, value] of (zshParameter?.values ?? expandParameter(expansion, part)).entries()) {
        if (index > 0) fields.endField();
        addResult(value, zshParameter ? zshParameter.isSplit === true : !quoted);
      }
      break;
    }
    case "CommandExpansion":
      addResult(expansion.runSubstitution(part));
      break;
    case "ArithmeticExpansion":
      runNestedSubstitutions(frame, part);
      fields.add(createNumber());
      break;
    case "ProcessSubstitution": {
      const output = expansion.runSubstitution(part);
      const consume = part.operator === ">" ? (written: Value) => expansion.runSubstitution(part, written) : undefined;
      fields.add({ ...createUnknownValue(part.text), content: output, consume });
    }
  }
}

function expandWord(expansion: Expansion, word: Word, quoted: boolean): Value[] {
  const { frame } = expansion;
  const parts = word.parts ?? [{ ...word, type: "Literal" as const, text: word.text, value: word.value }];
  if (frame.dialect === "zsh") return expandZshWord(expansion, word, parts, quoted);
  return expandParts(expansion, parts, quoted);
}

function expandZshWord(expansion: Expansion, word: Word, parts: readonly WordPart[], quoted: boolean): Value[] {
  const { frame } = expansion;
  // `=name` is the path of that program.
  if (/^=[^=~]/.test(word.text)) {
    if (/^=[\w.+-]+$/.test(word.text)) return [createToken(`/usr/bin/${word.text.slice(1)}`)];
    recordUnknownSyntax(frame, word.text);
  }
  if (!quoted && word.text.includes("***/")) recordUnknownSyntax(frame, "***/");
  const last = parts.at(-1);
  const qualifiers = last?.type === "ExtendedGlob" && last.operator === "@" && isQualifier(last) ? last : undefined;
  if (qualifiers?.parts) runNestedSubstitutions(frame, qualifiers);
  const patterns = qualifiers ? parts.slice(0, -1) : parts;
  const expanded = expandParts(expansion, patterns, quoted);
  const values = patterns.some(({ type }) => type === "ExtendedGlob") ? expanded.map(selectMatches) : expanded;
  if (!qualifiers) return values;
  return (values.length > 0 ? values : [createLiteral("")]).flatMap((value) =>
    applyQualifiers(frame, value, qualifiers),
  );
}

function expandParts(expansion: Expansion, parts: readonly WordPart[], quoted: boolean): Value[] {
  const { frame } = expansion;
  const fields = new FieldSplitter(() => getVariableValue(frame, "IFS").text);
  frame.budget.consume("words", parts.length - 1);
  for (const [index, part] of parts.entries()) {
    if (index === 0 && part.type === "Literal") addLeadingLiteral(frame, part, parts.length === 1, fields);
    else addPart(expansion, part, fields, quoted);
  }
  return fields.finish();
}

/** Expands `words` into a command's arguments. */
export function expandWords(expansion: Expansion, words: readonly Word[]): Value[] {
  const { frame } = expansion;
  const [marker, item] = frame.scope.get(PLACEHOLDER)[0]?.elements ?? [];
  const values = words.flatMap((word) => {
    if (!word.parts && !word.text.includes("~") && !word.text.startsWith("=")) return [createLiteral(word.value)];
    return expandBraces(frame, word, (braceWord) => expandWord(expansion, braceWord, false));
  });
  frame.budget.consume("words", values.length);
  return marker && item ? values.map((value) => replacePlaceholder(value, marker.text, item)) : values;
}

/**
 * Expands `word` without field splitting, as in an assignment. With `isGlobLiteral`, its wildcards are literal text.
 */
export function expandString(expansion: Expansion, word: Word, isGlobLiteral = false): Value {
  const values = expandWord(expansion, word, true);
  const value = values.length === 0 ? createLiteral("") : joinValues(values, " ");
  return isGlobLiteral && word.parts?.some((part) => part.type === "Glob") ? { ...value, glob: false } : value;
}

/** The body of a here-document. */
export function expandQuoted(expansion: Expansion, parts: readonly WordPart[]): Value {
  const fields = new FieldSplitter(() => "");
  for (const part of parts) addPart(expansion, part, fields, true);
  return assembleWord(fields.finish().flatMap((value, index) => (index > 0 ? [createLiteral(" "), value] : [value])));
}
