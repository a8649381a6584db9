import type { ProgramTable } from "../../spec/spec.ts";
import { archivePrograms } from "./archives.ts";
import { queryPrograms } from "./awk.ts";
import { shellBuiltins } from "./builtins.ts";
import { copyPrograms } from "./copying.ts";
import { cryptoPrograms } from "./crypto.ts";
import { directoryBuiltins } from "./directories.ts";
import { filePrograms } from "./files.ts";
import { findPrograms } from "./find.ts";
import { httpPrograms } from "./http.ts";
import { listingPrograms } from "./listing.ts";
import { permissionPrograms } from "./permissions.ts";
import { printPrograms } from "./printing.ts";
import { remotePrograms } from "./remote.ts";
import { searchPrograms } from "./search.ts";
import { streamEditorPrograms } from "./sed.ts";
import { shellPrograms } from "./shells.ts";
import { terminalPrograms } from "./terminals.ts";
import { textPrograms } from "./text.ts";
import { transferPrograms } from "./transfer.ts";
import { wrapperPrograms } from "./wrappers.ts";
import { xargsPrograms } from "./xargs.ts";

/** Shell builtins and the standard file, text and network utilities, in lookup order. */
export const core: readonly (() => ProgramTable)[] = [
  () => shellBuiltins,
  () => directoryBuiltins,
  () => printPrograms,
  () => shellPrograms,
  () => wrapperPrograms,
  () => filePrograms,
  () => copyPrograms,
  () => permissionPrograms,
  () => listingPrograms,
  () => textPrograms,
  () => searchPrograms,
  () => streamEditorPrograms,
  () => queryPrograms,
  () => findPrograms,
  () => xargsPrograms,
  () => archivePrograms,
  () => httpPrograms,
  () => remotePrograms,
  () => transferPrograms,
  () => cryptoPrograms,
  () => terminalPrograms,
];
