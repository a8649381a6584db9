import type { ProgramTable } from "../../spec/spec.ts";
import { windowsPrograms } from "../windows/index.ts";
import { javaScriptPrograms } from "./javascript.ts";
import { oneLinerPrograms } from "./one-liners.ts";
import { pythonPrograms } from "./python.ts";
import { windowsShellPrograms } from "./windows-shells.ts";

/** Language interpreters and Windows programs, in lookup order. */
export const interpreters: readonly (() => ProgramTable)[] = [
  () => pythonPrograms,
  () => javaScriptPrograms,
  () => oneLinerPrograms,
  () => windowsShellPrograms,
  () => windowsPrograms,
];
