import { createLiteral, createToken, createUnknownValue } from "../../model/value.ts";
import { type AbstractValue, toPlainValue } from "../library/abstract-value.ts";
import { createConstant, weakenValue } from "./conditions.ts";
import { getWindowsVariable, setWindowsVariable } from "./environment.ts";
import type { PowerShellInterpreter } from "./interpreter.ts";

const ENVIRONMENT_PREFIX = /^env:/i;
const PLAIN_TOKEN_VARIABLE = /^(?:pid|lastexitcode|\?|psversiontable|is(?:windows|linux|macos))$/;

function normaliseVariableName(name: string): string {
  return name
    .toLowerCase()
    .replace(/^(?:global|script|local|private|using):/, "")
    .replace(/^psitem$/, "_");
}

export function readVariable(
  { blocks, context, variables, isWhatIf, file }: PowerShellInterpreter,
  name: string,
): AbstractValue {
  if (ENVIRONMENT_PREFIX.test(name)) return getWindowsVariable(context, name.slice(4), `$${name}`);
  const key = normaliseVariableName(name);
  // These are read-only: `$home = ...` fails, and `$home` is still the home directory.
  if (key === "home") return context.getVariable("HOME");
  if (key === "true" || key === "false") return createConstant(key === "true");
  if (key === "null") return createConstant(null);
  const value = variables.get(key);
  if (value) return value.text === "…" && !blocks.has(value) ? { ...value, text: `$${name}` } : value;
  if (key === "whatifpreference" && isWhatIf) return createConstant(true);
  if (key === "pscommandpath" && file) return createLiteral(file.path);
  if (key === "psscriptroot" && file) return createLiteral(file.path.replace(/[\\/][^\\/]*$/, ""));
  if (key === "pwd") return context.cwd;
  if (key === "profile")
    return createToken(`${context.getVariable("HOME").text}/Documents/PowerShell/Microsoft.PowerShell_profile.ps1`);
  return PLAIN_TOKEN_VARIABLE.test(key) ? createToken(`$${name}`) : { ...createUnknownValue(`$${name}`), ifEmpty: "" };
}

export function writeVariable(
  { context, variables, file, branchDepth }: PowerShellInterpreter,
  name: string,
  value: AbstractValue,
): void {
  const key = normaliseVariableName(name);
  if (ENVIRONMENT_PREFIX.test(name)) setWindowsVariable(context, name.slice(4), toPlainValue(value));
  // `${C:\file} = ...` writes a file, and `$function:name = ...` defines a command.
  else if (/^[a-z]:/.test(key)) context.overwrite(name, toPlainValue(value));
  else if (key.includes(":") || key === "psdefaultparametervalues")
    context.recordUnknown("shell:unknown.value", { value: `$${name}` });
  else {
    // A constant stays one only in a variable that is assigned once, unconditionally.
    const isCertain = branchDepth === 0 && file?.assignmentCounts?.get(key) === 1;
    variables.set(key, isCertain ? value : weakenValue(value));
  }
}
