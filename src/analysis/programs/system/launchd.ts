import { changesSystemSetting, type Effect, elevates, inspects, showsHelp, withWording } from "../../model/effects.ts";
import { sliceValue } from "../../model/value.ts";
import type { RuleHandler, Spec } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import { printEnvironment } from "../core/printing.ts";
import { powersOff } from "./power.ts";
import {
  changesEnvironment,
  disablesService,
  enablesService,
  restartsService,
  startsService,
  stopsService,
} from "./services.ts";

/** A domain, alone or in front of a service's label. */
const DOMAIN = /^(?:system|(?:gui|user|login|pid)\/[^/]+)(?:\/|$)/;

/** Reports `effect` on the services that the operands from `startIndex` on name, without their domains. */
function createServiceHandler(effect: Effect, startIndex = 0): RuleHandler {
  return (invocation) => {
    const services = invocation.operands
      .slice(startIndex)
      .map((operand) => sliceValue(operand, DOMAIN.exec(operand.text)?.[0].length ?? 0))
      .filter(({ text }) => text !== "");
    invocation.report(effect, [...invocation.targets, ...services]);
  };
}

export const launchctl: Spec = {
  options: "-[wFkp] -l=name",
  operandsAreNames: true,
  // Without a subcommand, older versions run the subcommands on their input.
  effects: (invocation) => invocation.report(invocation.stdin ? runsUnknown : showsHelp),
  commands: {
    "list print print-disabled blame version managername": inspects,
    getenv: (invocation) => printEnvironment(invocation),
    "load bootstrap enable": createServiceHandler(enablesService),
    submit: enablesService,
    "unload bootout remove stop": {
      effects: createServiceHandler(stopsService),
      also: { "-w": createServiceHandler(disablesService) },
    },
    disable: createServiceHandler(disablesService),
    kill: createServiceHandler(withWording(stopsService, "sendsSignal"), 1),
    "start kickstart": {
      effects: createServiceHandler(startsService),
      when: { "-k": createServiceHandler(restartsService) },
    },
    "setenv unsetenv": { operands: ["name", "text"], effects: changesEnvironment },
    "limit config": { operands: ["name", "text"], effects: changesSystemSetting },
    reboot: powersOff,
    "asuser bsexec": {
      stopAtOperand: true,
      effects: [elevates, (invocation) => invocation.run(invocation.operands.slice(1))],
    },
  },
};
