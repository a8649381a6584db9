import type { Ceiling } from "../../protocol/predicate.ts";
import type { ValidationResult } from "../suggest/validation-result.ts";
import {
  createTranslator,
  getCeilingKind,
  getCeilingSandbox,
  getMessageValues,
  type PredicateTranslator,
  runsEditableCode,
  toDisplayPath,
} from "./terms.ts";

function describeAdditions(ceiling: Ceiling, translate: PredicateTranslator): string[] {
  const { cwd, redirections = [], companions = [], paths = [] } = ceiling;
  const kind = getCeilingKind(ceiling);
  if (kind === "exact") return [];
  const isRedirected = (path: string): boolean => redirections.some((redirection) => redirection.endsWith(` ${path}`));
  const lists = {
    flags: kind === "redirected" || kind === "clean" || kind === "typed" ? [] : (ceiling.flags ?? []),
    variables: ceiling.variables ?? [],
    beside: [
      ...companions.map((argv) => argv.join(" ")),
      ...redirections.map((redirection) => redirection.replace(/ (.*)/s, (_, path) => toDisplayPath(path, cwd))),
    ],
    paths: paths.filter((path) => !isRedirected(path)).map((path) => toDisplayPath(path, cwd)),
    hosts: kind === "fetch" || kind === "redirected" || kind === "push" ? [] : ceiling.hosts,
    branches: kind === "push" ? [] : ceiling.branches,
  };
  return Object.entries(lists).flatMap(([name, names]) =>
    names.length > 0 ? translate(`also.${name}`, { names }) : [],
  );
}

function describeLimits(ceiling: Ceiling, translate: PredicateTranslator): string {
  const effects = ceiling.effects.map((effect) => translate(`effect.${effect}`)).join(translate("enumeration"));
  return translate(effects ? "limits" : "limits_without_effects", {
    sandbox: translate(`sandbox.${getCeilingSandbox(ceiling)}`),
    risk: translate(`risk.${ceiling.risk === "critical" ? "high" : ceiling.risk}`),
    effects,
  });
}

function describeGrantedCommands(ceiling: Ceiling, translate: PredicateTranslator): string[] {
  return [
    translate(`allows.${getCeilingKind(ceiling)}`, getMessageValues(ceiling)),
    ...describeAdditions(ceiling, translate),
    ...(runsEditableCode(ceiling) ? [translate("runs_editable_code")] : []),
  ];
}

function joinSentences(sentences: readonly string[]): string {
  return sentences
    .map((sentence) => (sentence.endsWith("。") ? sentence : `${sentence} `))
    .join("")
    .trimEnd();
}

/** Describes every limit of `ceiling`. Contains no model-written text. */
export function formatExplanation(ceiling: Ceiling, locale: string): string {
  const translate = createTranslator(locale);
  return joinSentences([...describeGrantedCommands(ceiling, translate), describeLimits(ceiling, translate)]);
}

/** For a prompt, where the label gives the sandbox level. It lists effects only if the first sentence doesn't imply them. */
export function formatBriefExplanation(
  ceiling: Ceiling,
  validationResults: readonly ValidationResult[],
  locale: string,
): string {
  const translate = createTranslator(locale);
  const hasUnstatedEffects =
    ["checks", "run", "other"].includes(getCeilingKind(ceiling)) &&
    ceiling.effects.some((effect) => effect !== "read" && effect !== "execution");
  const isCodeWider = validationResults.some(({ kind, codeAccepts }) => kind === "chained" && codeAccepts);
  return joinSentences([
    ...describeGrantedCommands(ceiling, translate),
    ...(hasUnstatedEffects ? [describeLimits(ceiling, translate)] : []),
    ...(isCodeWider ? [translate("code_is_wider")] : []),
  ]);
}
