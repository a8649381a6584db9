import { chooseLocale, matchLocale } from "../../report/index.ts";
import { loadSettings } from "../../settings/settings.ts";

/** The `locale` setting, else `conversationLocale`, else the system's. */
export function getUserLocale(conversationLocale?: string): string {
  try {
    return chooseLocale({ setting: matchLocale(loadSettings().locale) ?? conversationLocale });
  } catch {
    // A broken settings file must not prevent a revocation or an undo.
    return chooseLocale({ setting: conversationLocale });
  }
}
