import type { Facts, Phrase } from "../model/facts.ts";
import { createUnknownValue, type Value } from "../model/value.ts";
import { findSecrets, isSecretFieldName, REDACTION_MARK } from "./redact.ts";

/** A shorter value can't be distinguished from the ordinary words around it. */
const MIN_REPLACED_LENGTH = 6;

function listSecretValues(text: string): string[] {
  return findSecrets(text).map(({ start, end }) => text.slice(start, end));
}

/** The secret values in each probe answer, by its text. The rounds of one analysis share the key. */
const scannedTexts = new WeakMap<object, Map<string, string[]>>();

/** The secret values in the probe answers that one analysis has read. */
export class ProbedSecrets {
  readonly values = new Set<string>();
  private readonly scannedKeys = new Set<string>();

  scanAnswer(answers: ReadonlyMap<string, unknown>, questionKey: string): void {
    if (this.scannedKeys.has(questionKey)) return;
    this.scannedKeys.add(questionKey);
    const answer = answers.get(questionKey);
    const text = typeof answer === "string" ? answer : JSON.stringify(answer);
    const values = scannedTexts
      .getOrInsertComputed(answers, () => new Map())
      .getOrInsertComputed(text, listSecretValues);
    for (const value of values) this.values.add(value);
  }

  /** A variable that is set to such a value is as unknown as an inherited one, so no expansion can quote a part of it. */
  concealVariable(name: string, value: Value): Value {
    if (this.values.size === 0) return value;
    const isSecret =
      (this.values.has(value.text) && isSecretFieldName(name)) ||
      listSecretValues(value.text).some((secret) => this.values.has(secret));
    return isSecret ? createUnknownValue(`$${name}`, { ...value.taint, credentials: [name] }) : value;
  }
}

/** `facts` without its `secretValues` in anything that a report quotes. `shownText` is in the report anyway. */
export function concealSecrets(facts: Facts, shownText: string): Facts {
  // A rule may quote a part of a value, such as the last component of a path.
  const parts = (facts.secretValues ?? []).flatMap((value) => [value, ...value.split(/[\s/:]/)]);
  const concealedParts = parts.filter((part) => part.length >= MIN_REPLACED_LENGTH && !shownText.includes(part));
  if (concealedParts.length === 0) return facts;
  const longestFirst = concealedParts.sort((first, second) => second.length - first.length);
  const pattern = new RegExp(longestFirst.map((part) => RegExp.escape(part)).join("|"), "gi");
  const concealText = (text: string): string => text.replace(pattern, REDACTION_MARK);
  const concealPhrase = <Type extends Phrase>(phrase: Type): Type => {
    const entries = Object.entries(phrase.values ?? {}).map(([name, value]) => [
      name,
      typeof value === "string" ? concealText(value) : Array.isArray(value) ? value.map(concealText) : value,
    ]);
    return phrase.values ? { ...phrase, values: Object.fromEntries(entries) } : phrase;
  };
  return {
    ...facts,
    findings: facts.findings.map((finding) => ({
      ...concealPhrase(finding),
      targets: finding.targets.map((target) => ({ ...target, value: concealText(target.value) })),
      reason: finding.reason && concealPhrase(finding.reason),
      place: finding.place && concealText(finding.place),
    })),
    unknowns: facts.unknowns.map(concealPhrase),
    measurements: facts.measurements.map(concealPhrase),
    steps: facts.steps.map((step) => ({ ...step, argv: step.argv.map((word) => word && concealText(word)) })),
  };
}
