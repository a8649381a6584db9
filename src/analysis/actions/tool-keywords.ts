import { defineEffect, type Effect } from "../model/effects.ts";
import { createWordSet } from "../paths/names.ts";

export const mayDelete = defineEffect("actions:mayDelete", "high", "deletion");
export const maySend = defineEffect("actions:maySend", "high", "network_write");
export const mayPay = defineEffect("actions:mayPay", "high", "network_write");
export const mayUseCredentials = defineEffect("actions:mayUseCredentials", "high", "secret");
const mayChangeAccess = defineEffect("actions:mayChangeAccess", "high", "permission_change");
export const mayRunCode = defineEffect("actions:mayRunCode", "high", "execution");
const mayStop = defineEffect("actions:mayStop", "high", "process_termination");

const READING_VERBS = createWordSet(
  "get list read search find fetch view show describe query count lookup check inspect browse preview retrieve",
);
export const WRITING_VERBS = createWordSet("write edit create update save append move rename put set replace patch");

/** For each effect, the keywords that always indicate it, and those that do unless the call only reads. */
const DANGER_KEYWORDS: [Effect, always: string, unlessRead: string][] = [
  [
    mayDelete,
    "delete remove destroy drop purge wipe erase truncate prune rm rmdir unlink uninstall discard terminate",
    "trash reset clear empty",
  ],
  [
    maySend,
    "send publish upload forward submit",
    "post reply tweet share invite push merge deploy release broadcast comment notify email mail sms",
  ],
  [
    mayPay,
    "pay buy withdraw",
    "purchase payment payout charge refund transfer order subscribe subscription donate trade sell book",
  ],
  [
    mayUseCredentials,
    "password passwords passcode passphrase credential credentials secret secrets otp totp cvv cvc apikey",
    "login signin authenticate token",
  ],
  [mayChangeAccess, "grant revoke chmod chown", "permission permissions collaborator acl"],
  [mayStop, "kill shutdown reboot", ""],
];

/** `createPullRequest` and `create_pull-request` give the same words. */
export function splitWords(text: string): string[] {
  const spaced = text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return spaced.replace(/\b(sign|log|api)[ _-](in|key)\b/g, "$1$2").split(/[^a-z]+/);
}

export function findDangers(words: readonly string[]): Effect[] {
  const isReadOnly =
    words.some((word) => READING_VERBS.has(word)) && !words.some((word) => WRITING_VERBS.has(word) || word === "and");
  return DANGER_KEYWORDS.flatMap(([danger, always, unlessRead]) => {
    const keywords = createWordSet(isReadOnly ? always : `${always} ${unlessRead}`);
    return words.some((word) => keywords.has(word)) ? [danger] : [];
  });
}
