import { createToken, joinValues, type Value } from "../../model/value.ts";
import { toAbsolutePath } from "../../paths/resolve.ts";
import type { Context } from "../../runtime/context.ts";
import { checkVariable } from "../../runtime/environment.ts";
import { getWorkingDirectories } from "../../runtime/frame.ts";
import { CWD, createScalarBinding, INHERITED } from "../../runtime/scope.ts";

const SYSTEM_DIRECTORIES = new Map([
  ["SYSTEMDRIVE", "C:"],
  ["HOMEDRIVE", "C:"],
  ["WINDIR", "C:\\Windows"],
  ["SYSTEMROOT", "C:\\Windows"],
  ["COMSPEC", "C:\\Windows\\System32\\cmd.exe"],
  ["PROGRAMFILES", "C:\\Program Files"],
  ["PROGRAMFILES(X86)", "C:\\Program Files (x86)"],
  ["PROGRAMDATA", "C:\\ProgramData"],
]);
const HOME_RELATIVE_DIRECTORIES = new Map([
  ["HOMEPATH", ""],
  ["APPDATA", "/AppData/Roaming"],
  ["LOCALAPPDATA", "/AppData/Local"],
]);
const PLAIN_TOKEN_VARIABLE =
  /^(?:USERNAME|COMPUTERNAME|USERDOMAIN|OS|PROCESSOR_\w+|NUMBER_OF_PROCESSORS|ERRORLEVEL|DATE|TIME)$/;

/** Reads an environment variable, case-insensitively. `placeholder` is the display text of an unknown value. */
export function getWindowsVariable(context: Context, variableName: string, placeholder: string): Value {
  const name = variableName.toUpperCase();
  if (context.frame.scope.get(name).every((binding) => binding === INHERITED)) {
    const home = context.getVariable("HOME").text;
    const directory = SYSTEM_DIRECTORIES.get(name);
    if (directory) return createToken(directory);
    if (HOME_RELATIVE_DIRECTORIES.has(name)) return createToken(home + HOME_RELATIVE_DIRECTORIES.get(name));
    if (name === "TEMP" || name === "TMP")
      return createToken(home.startsWith("/") ? "/tmp" : `${home}\\AppData\\Local\\Temp`);
    if (name === "CD") return context.cwd;
    if (PLAIN_TOKEN_VARIABLE.test(name)) return createToken(placeholder);
  }
  const value = context.getVariable(name);
  return value.text === `$${name}` ? { ...value, text: placeholder } : value;
}

export function setWindowsVariable(context: Context, name: string, value: Value): void {
  context.recordStep([`$env:${name}`, "=", value], true);
  checkVariable(context, name.toUpperCase(), value);
  context.frame.scope.set(name.toUpperCase(), createScalarBinding(value, true));
}

/** Expands `path` as a cmdlet or Windows program does: `~` is the home directory, and wildcards are not the shell's. */
export function expandWindowsPath(context: Context, path: Value, expandsWildcards = true): Value {
  const expanded = /^~(?:[\\/]|$)/.test(path.text)
    ? joinValues([context.getVariable("HOME"), { ...path, text: path.text.slice(1) }])
    : path;
  return expandsWildcards && /[*?]/.test(expanded.text) ? { ...expanded, glob: true } : expanded;
}

/** A failed directory change does not stop a script, so the old directory remains possible unless `mustSucceed`. */
export function changeDirectory({ frame }: Context, path: Value, mustSucceed: boolean): void {
  const directories = [toAbsolutePath(frame, path), ...(mustSucceed ? [] : getWorkingDirectories(frame))];
  frame.budget.consume(
    "characters",
    directories.reduce((sum, { text }) => sum + text.length, 0),
  );
  frame.scope.set(CWD, ...directories.map((directory) => createScalarBinding(directory)));
}
