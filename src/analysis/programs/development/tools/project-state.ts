import { changesLocal, deletesData, deletesRemote, inspects, withWording } from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { ProgramTable } from "../../../spec/spec.ts";
import { analyseLaunchedCommand, reportHeuristicEffects } from "../../../spec/unknown-program.ts";

/** Some subcommands take a command to run after `--`. */
function analyseOtherSubcommand(invocation: ProgramInvocation): void {
  const { args } = invocation;
  const subcommand = args.find(({ text }) => !text.startsWith("-"));
  if (subcommand) invocation.recordUnknown("shell:unknown.subcommand", { subcommand: subcommand.text });
  reportHeuristicEffects(invocation, analyseLaunchedCommand(invocation, args));
}

function analyseWatchman(invocation: ProgramInvocation): void {
  const [subcommand = "", ...rest] = invocation.args.map(({ text }) => text);
  if (/^(?:version|watch-list)$/.test(subcommand) && rest.length === 0) invocation.report(inspects);
  else if (/^(?:watch(?:-project|-del|-del-all)?|shutdown-server)$/.test(subcommand) && rest.length <= 1)
    invocation.report(
      withWording(changesLocal, subcommand === "shutdown-server" ? "changesService" : "changesWatches"),
    );
  else analyseOtherSubcommand(invocation);
}

/** Tools that keep state about a project outside its files. */
export const projectState: ProgramTable = {
  watchman: { raw: true, effects: analyseWatchman },
  dvc: {
    commands: {
      gc: {
        options: "-w|--workspace -a|--all-branches -T|--all-tags -A|--all-commits -c|--cloud -f|--force -r|--remote=",
        effects: deletesData,
        also: { "-c": deletesRemote },
      },
      "*": { raw: true, effects: analyseOtherSubcommand },
    },
  },
};
