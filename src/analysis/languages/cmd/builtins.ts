import { defineEffect, inspects, showsSecret } from "../../model/effects.ts";
import { createLiteral, createUnknownValue, joinValues } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";
import { resolveDestination } from "../powershell/cmdlets/items.ts";
import { getWindowsVariable } from "../powershell/environment.ts";
import { defineSlashProgram } from "./switches.ts";

/** `del` on a directory deletes the files in it; with /S the name is matched in every subdirectory. */
function deleteFiles(call: ProgramInvocation): void {
  for (const path of call.operands) {
    const [, directory = "", name = ""] = /^(.*[\\/])?([^\\/]*)$/s.exec(path.text) ?? [];
    const searchesSubdirectories = call.hasOption("--s") && path.glob && !/^\*(?:\.\*)?$/.test(name);
    if (searchesSubdirectories)
      call.delete({ ...path, text: directory || ".", glob: false }, { recursive: true, filtered: true, names: [name] });
    else call.delete(path, { recursive: call.hasOption("--s") || !name.includes(".") });
  }
}

function copyOrMove(call: ProgramInvocation): void {
  const [source = createUnknownValue("…"), destination = createLiteral(".")] = call.operands;
  if (call.program === "move") call.edit(source);
  call.overwrite(
    resolveDestination(call, source, destination),
    call.program === "move" ? call.getWrittenContent(source) : call.read(source),
  );
}

/** The commands that cmd.exe has built in. */
export const cmdBuiltins: ProgramTable = {
  "del erase": defineSlashProgram({ options: "--s", effects: deleteFiles }),
  "rd rmdir": defineSlashProgram({
    options: "--s",
    effects: (call) => call.operands.forEach((path) => void call.delete(path, { recursive: call.hasOption("--s") })),
  }),
  "copy move": defineSlashProgram({ effects: copyOrMove }),
  "ren rename": defineSlashProgram({ operands: ["edit", "text"] }),
  "md mkdir": defineSlashProgram({ operands: "create" }),
  mklink: defineSlashProgram({ operands: ["create", "text"] }),
  type: defineSlashProgram({ operands: "read" }),
  dir: defineSlashProgram({ readOnly: true, operands: "list", effects: inspects }),
  echo: {
    raw: true,
    operandsAreData: true,
    effects: [defineEffect("shell:prints", "low", "read"), (call) => call.print(joinValues(call.args, " "))],
  },
  set: {
    raw: true,
    effects: (call) =>
      call.args[0]
        ? call.print(getWindowsVariable(call, call.args[0].text, call.args[0].text))
        : call.report(showsSecret),
  },
  "ver vol cls pause title exit goto setlocal endlocal popd color": {
    raw: true,
    operandsAreData: true,
    effects: inspects,
  },
};
