import { inspects, showsSecret, withWording } from "../../model/effects.ts";
import type { Value } from "../../model/value.ts";
import type { Context } from "../../runtime/context.ts";
import {
  changesRegistry,
  deletesRegistry,
  setsPersistentVariable,
  startsAtLogon,
  weakensProtection,
} from "./effects.ts";

const AUTOSTART_KEY = /\\(?:Run|RunOnce|Winlogon|Image File Execution Options|Services)(?:\\|$)/i;
const SECURITY_KEY = /Windows Defender|\\Policies\\System|\\Lsa(?:\\|$)|FirewallPolicy/i;
const PASSWORD_KEY = /^[^\\]+\\(?:SAM|SECURITY)(?:\\|$)/i;
const TOP_LEVEL_KEY = /^[^\\]+(?:\\(?:Software(?:\\(?:Microsoft|Classes))?|System|SAM|Security))?(?:\\\*?)?$/i;

/** A key as a PowerShell path, such as `HKCU:\Software`. */
export function isRegistryPath({ text }: Value): boolean {
  return /^(?:HK(?:LM|CU|CR|U|CC):|Registry::)/i.test(text);
}

export function readKey(context: Context, key: Value): void {
  context.report(PASSWORD_KEY.test(key.text) ? showsSecret : inspects, [key]);
}

export function exportKey(context: Context, key: Value): void {
  context.report(PASSWORD_KEY.test(key.text) ? showsSecret : withWording(inspects, "getsInformation"), [key]);
}

export function writeKey(context: Context, key: Value): void {
  if (AUTOSTART_KEY.test(key.text)) context.report(startsAtLogon, [key]);
  else if (/\\Environment$/i.test(key.text)) context.report(setsPersistentVariable, [key]);
  else context.report(SECURITY_KEY.test(key.text) ? weakensProtection : changesRegistry, [key]);
}

export function deleteKey(context: Context, key: Value): void {
  context.report(TOP_LEVEL_KEY.test(key.text) ? { ...deletesRegistry, risk: "critical" } : deletesRegistry, [key]);
}
