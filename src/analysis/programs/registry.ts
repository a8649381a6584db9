import { indexTable, type Spec } from "../spec/spec.ts";
import { PROGRAM_NAMES } from "./program-names.ts";
import { TABLE_LOADERS } from "./tables.ts";

const MAX_CACHED_NAMES = 1000;
const MAX_NAME_LENGTH = 255;

/** `null` for an unknown program. */
const specsByName = new Map<string, Spec | null>();

function findExactProgram(name: string): Spec | undefined {
  // No program's name is this long, and the cache must not hold large strings.
  if (name.length > MAX_NAME_LENGTH) return undefined;
  if (specsByName.size >= MAX_CACHED_NAMES) specsByName.clear();
  const loadSpec = (): Spec | null => {
    const loadTable = TABLE_LOADERS[PROGRAM_NAMES.findIndex((names) => names.includes(` ${name} `))];
    return (loadTable && indexTable(loadTable()).get(name)) ?? null;
  };
  return specsByName.getOrInsertComputed(name, loadSpec) ?? undefined;
}

/** `python3.12` falls back on `python`, and `gcc-13` on `gcc`. All credential helpers share one protocol. */
export function findProgram(name: string): Spec | undefined {
  if (/^(?:docker|git)-credential-/.test(name)) return findExactProgram("credential-helper");
  const spec = findExactProgram(name);
  if (spec) return spec;
  const unversioned = /^(python|pypy|pip|ruby|perl|php|node|lua|gcc|g\+\+|clang(?:\+\+|-format|-tidy)?)-?[\d.]+$/.exec(
    name,
  );
  return unversioned ? findExactProgram(unversioned[1] as string) : undefined;
}
