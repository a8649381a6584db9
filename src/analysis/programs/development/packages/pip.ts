import { downloadsPackages, inspects, mayReadRemote, mayShowSecret, readsRemote } from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { acceptAnyOptions, type Spec } from "../../../spec/spec.ts";
import { defineDryRun } from "../dry-run.ts";
import * as packages from "./effects.ts";
import { analyseInstall, configSpec, defineNamedCommand } from "./install.ts";

export const INDEX_OPTIONS = `-i|--index-url= --extra-index-url= --index= --default-index= -f|--find-links= --no-index --trusted-host=
  --no-cache-dir --no-cache --cache-dir= --offline --pre --prerelease= -U|--upgrade --no-build-isolation`;
const INSTALL_OPTIONS = `${INDEX_OPTIONS} -r|--requirement|--requirements=use -c|--constraint=use -e|--editable= -t|--target=create
  --user --system --break-system-packages --prefix=create --root=create --force-reinstall --reinstall --no-deps --dry-run
  -I|--ignore-installed --no-binary= --only-binary= --prefer-binary --upgrade-strategy= --require-hashes --no-compile
  --progress-bar= --use-pep517 --config-settings= --no-warn-script-location --root-user-action= --platform= --group=
  --python-version= --extra= --all-extras --report=overwrite --default-timeout= -d|--dest=create -w|--wheel-dir=create`;

const analysePythonInstall = (invocation: ProgramInvocation): void => analyseInstall(invocation);
function analyseRequirementsSync(invocation: ProgramInvocation): void {
  for (const path of invocation.operands) invocation.use(path);
  analyseInstall(invocation, []);
}

export const installSpec: Spec = { otherOptions: "switch", effects: analysePythonInstall };
export const cacheSpec: Spec = {
  otherOptions: "switch",
  commands: { "dir info list size": inspects, "purge remove clean clear prune": packages.clearsCache },
};

export const pip: Spec = {
  options: `-q|--quiet -v|--verbose -V|--version --isolated --no-input --no-color --disable-pip-version-check --python=script
    --log=append --proxy= --retries= --timeout= --cert=use --no-cache-dir --require-virtualenv`,
  ...defineDryRun("--dry-run", mayReadRemote),
  commands: {
    install: { options: INSTALL_OPTIONS, effects: analysePythonInstall },
    sync: { options: INSTALL_OPTIONS, effects: analyseRequirementsSync },
    download: defineNamedCommand(downloadsPackages, INSTALL_OPTIONS),
    wheel: defineNamedCommand(packages.buildsPackages, INSTALL_OPTIONS),
    compile: { otherOptions: "switch", options: "-o|--output-file=overwrite", effects: readsRemote },
    uninstall: defineNamedCommand(
      packages.uninstalls,
      "-y|--yes -r|--requirement=use --system --break-system-packages",
    ),
    "list freeze show check inspect debug hash tree help": {
      options:
        "-o|--outdated -u|--uptodate -e|--editable -l|--local -f|--files --user --format= --all --exclude= --exclude-editable --not-required",
      operands: "text",
      effects: inspects,
      when: { "--outdated --uptodate": readsRemote },
    },
    "index search": acceptAnyOptions(readsRemote),
    cache: cacheSpec,
    config: {
      ...configSpec,
      // Unlike npm, pip does not mask the password in an index URL.
      commands: { ...configSpec.commands, "list debug": mayShowSecret },
    },
  },
};
