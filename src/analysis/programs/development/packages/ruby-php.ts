import { inspects, readsRemote, runsProjectCode, withWording } from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { defineDryRun } from "../dry-run.ts";
import { reportUnreadTask, runsTask, runTaskSource } from "../tasks/task.ts";
import { builds, scaffolds } from "../tools/effects.ts";
import * as packages from "./effects.ts";
import { analyseConfig, analyseGlobalInstall, analyseInstall, configSpec, publishSpec } from "./install.ts";
import { runInEnvironment } from "./runner.ts";
import { readScripts } from "./scripts.ts";

const execSpec: Spec = { stopAtOperand: true, dryRun: "", effects: (invocation) => runInEnvironment(invocation) };
const uninstallSpec = acceptAnyOptions(packages.uninstalls, "name");

function analyseComposerScript(invocation: ProgramInvocation): void {
  const [name, ...args] = invocation.operands;
  const text = name && readScripts(invocation, "composer.json")?.get(name.text);
  if (!name) invocation.report(inspects);
  else if (text === undefined) reportUnreadTask(invocation, name, args);
  else {
    invocation.report(runsTask, [name]);
    // `@php` and `@composer` are those programs, and any other `@name` is another script.
    const shellSource = text.replace(/(?<=^|&& )@(?:(?=php |composer )|(putenv )|())/g, (_, putenv, other) =>
      putenv ? "export " : other === "" ? "composer run " : "",
    );
    runTaskSource(invocation, name.text, shellSource, args);
  }
}

export const rubyAndPhp: ProgramTable = {
  gem: {
    options: "-v|--version= --source= -k|--key= --host=host --otp=",
    commands: {
      "install i update pristine": acceptAnyOptions(analyseGlobalInstall),
      "uninstall cleanup": uninstallSpec,
      "list env environment which contents info dependency specification help": defineRead(
        "-l|--local -a|--all -i|--installed -e|--exact -d|--details",
      ),
      "search outdated fetch": acceptAnyOptions(readsRemote),
      build: acceptAnyOptions(builds),
      push: { ...publishSpec, dryRun: "" },
      yank: acceptAnyOptions(withWording(packages.withdraws, "withdrawsVersion"), "name"),
      owner: {
        otherOptions: "value",
        operands: "name",
        effects: readsRemote,
        when: { "--add -a --remove -r": packages.changesAccess },
      },
      "signin signout": acceptAnyOptions(packages.storesLogin),
      sources: { otherOptions: "value", effects: inspects, when: { "--add -a --remove -r": packages.changesRegistry } },
    },
  },
  "bundle bundler": {
    options: "-v|--version -j|--jobs= --path= --without= --with= --retry= --gemfile= --git= --group=",
    effects: packages.installsPackages,
    when: { "--version": inspects },
    commands: {
      "install i update add lock cache package": acceptAnyOptions((invocation) => analyseInstall(invocation)),
      "remove clean": uninstallSpec,
      "exec e": execSpec,
      // The Gemfile is Ruby code.
      "list show info check platform env doctor version binstubs console": acceptAnyOptions(runsProjectCode),
      "outdated audit": acceptAnyOptions(readsRemote),
      "init gem": acceptAnyOptions(scaffolds),
      config: { ...configSpec, operands: "text", effects: analyseConfig },
    },
  },
  composer: {
    options: "-d|--working-dir=cwd -n|--no-interaction -q|--quiet -v|--verbose -V|--version --no-ansi --dry-run",
    ...defineDryRun(),
    commands: {
      "install i update u upgrade require r reinstall create-project": acceptAnyOptions((invocation) =>
        analyseInstall(invocation),
      ),
      "remove rm": uninstallSpec,
      "show info why depends why-not prohibits validate licenses check-platform-reqs status list": defineRead(
        "-t|--tree -D|--direct -i|--installed --strict --locked",
      ),
      "outdated audit search diagnose": acceptAnyOptions(readsRemote),
      "dump-autoload dumpautoload": acceptAnyOptions(builds),
      "clear-cache clearcache cc": packages.clearsCache,
      "self-update selfupdate": acceptAnyOptions(packages.installsGlobally),
      init: acceptAnyOptions(scaffolds),
      config: acceptAnyOptions(analyseConfig),
      global: {
        commands: {
          "require update install": acceptAnyOptions(analyseGlobalInstall),
          remove: uninstallSpec,
          show: acceptAnyOptions(inspects),
        },
      },
      exec: execSpec,
      "run run-script *": { stopAtOperand: true, dryRun: "", effects: analyseComposerScript },
    },
  },
};
