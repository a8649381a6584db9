import { type Cmdlet, COMMON_PARAMETERS } from "./bind.ts";
import { dataCmdlets } from "./data.ts";
import { itemCmdlets } from "./items.ts";
import { networkCmdlets } from "./network.ts";
import { systemCmdlets } from "./system.ts";

interface NamedCmdlet {
  /** The canonical name, also for an alias. */
  name: string;
  cmdlet: Cmdlet;
}

let cmdletsByName: Map<string, NamedCmdlet> | undefined;

function buildIndex(): Map<string, NamedCmdlet> {
  const cmdlets = new Map<string, NamedCmdlet>();
  for (const [names, entry] of [itemCmdlets, dataCmdlets, networkCmdlets, systemCmdlets].flatMap(
    Object.entries<Cmdlet>,
  )) {
    const cmdlet = { ...entry, options: `${entry.options ?? ""} ${COMMON_PARAMETERS}`, dryRun: "-WhatIf" };
    let name: string | undefined;
    for (const word of names.split(/\s+/)) {
      name = word.includes("-") ? word : (name ?? word);
      cmdlets.set(word.toLowerCase(), { name, cmdlet });
    }
  }
  return cmdlets;
}

export function findCmdlet(name: string): NamedCmdlet | undefined {
  cmdletsByName ??= buildIndex();
  return cmdletsByName.get(name.toLowerCase());
}
