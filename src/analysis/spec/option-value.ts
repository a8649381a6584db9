import type { Value } from "../model/value.ts";

/** A number, size or percentage. */
const QUANTITY = /^[+-]?\d{1,6}(?:\.\d+)?(?:[kmgt]i?b?|%\w*|[smhd])?$/i;
const SWITCH_NAME =
  /^(?:-[yvqfDg]|--(?:(?:no|skip|allow|ignore|only|keep|show)-.*|yes|force|all|dev|global|user|system|local|verbose|quiet|silent|recursive|upgrade|locked|frozen|offline|fix|write|check|strict|cache|classic|purge|noconfirm|needed))$/;
const VALUE_OPTION_NAME =
  /^--?(?:[\w-]+-)?(?:dirs?|directory|file|path|url|name|id|level|size|length|width|count|threads|timeout|type|format|mode|style|config|version|registry|toolchain|engine|encoding|prefix|pattern|port|password|username|token|key)$/;

/** Judges from their spellings whether `word` is the value of `option`, which no table lists. */
export function estimateOptionValue(option: string, word: string): Value["optionValue"] {
  if (SWITCH_NAME.test(option)) return undefined;
  return QUANTITY.test(word) || VALUE_OPTION_NAME.test(option) ? "likely" : "possible";
}
