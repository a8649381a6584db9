import { changesLocal, inspects, installs, mayReadRemote, mayShowSecret, readsRemote } from "../../model/effects.ts";
import type { Target } from "../../model/facts.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { Spec } from "../../spec/spec.ts";
import { publishesPackage, storesLogin } from "../development/packages/effects.ts";
import { removesPackages } from "../system/packages.ts";

/** `all` and `*` stand for every package, and a `.config` or `.json` file lists packages. */
function getPackageTargets({ targets }: ProgramInvocation): Target[] {
  return targets.filter(({ value }) => !/^(?:all|\*)$|\.(?:config|json)$/.test(value));
}

/** Scoop installs for one user, as Homebrew does. */
function analyseUninstall(invocation: ProgramInvocation): void {
  const risk = invocation.program === "scoop" ? "medium" : "high";
  invocation.report({ ...removesPackages, risk }, getPackageTargets(invocation));
}

/** winget, Chocolatey and Scoop. */
export const packageManagerSpec: Spec = {
  otherOptions: "value",
  commands: {
    "install add upgrade update import": {
      options: "--id=name -e|--exact -y -h|--silent",
      operands: "name",
      effects: (invocation) => invocation.report(installs, getPackageTargets(invocation)),
    },
    "uninstall remove rm": { options: "--id=name -e|--exact -y", operands: "name", effects: analyseUninstall },
    "search info": {
      options: "-l|--local-only",
      operands: "text",
      effects: mayReadRemote,
      when: { "--local-only": inspects },
    },
    "show outdated": readsRemote,
    push: { operands: "name", effects: publishesPackage },
    apikey: {
      options: "-s|--source= -k|--key|--api-key=",
      effects: mayShowSecret,
      when: { "--key --remove": storesLogin },
      commands: { list: mayShowSecret, "add remove": storesLogin },
    },
    "pin source bucket": { effects: inspects, commands: { list: inspects, "add remove rm": changesLocal } },
    "list status": inspects,
  },
};
