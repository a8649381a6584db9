import { inspects, runsProjectCode } from "../../../model/effects.ts";
import { acceptAnyOptions, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { runPythonTask } from "../../interpreters/python-tasks.ts";
import { mayRunProjectCode } from "../dry-run.ts";
import { installsPackages } from "../packages/effects.ts";
import { cleansBuild, runsTests, scaffolds, serves, updatesSnapshots } from "./effects.ts";

const testRunnerSpec: Spec = {
  otherOptions: "switch",
  options: "--outputFile|--junitxml|--junit-xml|--log-junit|--output-junit|--log-file=overwrite",
  effects: runsTests,
  when: { "--init": scaffolds },
  also: { "--update --updateSnapshot --update-snapshots --snapshot-update": updatesSnapshots },
};
const snapshotRunnerSpec: Spec = { ...testRunnerSpec, options: `${testRunnerSpec.options} -u|--update -t= -g=` };

/** With one of `listOptions`, the runner loads the project's tests or settings but runs no test. */
function defineTestRunner(listOptions: string): Spec {
  return { ...testRunnerSpec, when: { ...testRunnerSpec.when, [listOptions]: mayRunProjectCode } };
}

const noxSpec = defineTestRunner("-l --list --list-sessions");

export const testing: ProgramTable = {
  "jest vitest ava": snapshotRunnerSpec,
  // pytest empties the `--basetemp` directory.
  "pytest py.test": {
    ...defineTestRunner("--collect-only --co --fixtures --markers"),
    options: `${testRunnerSpec.options} --basetemp=deleteTree -k= -m= -p=`,
  },
  [`mocha jasmine karma tap tape uvu cucumber cucumber-js unittest doctest nose2 nosetests behave rspec minitest
    phpunit pest gotestsum ginkgo busted prove stryker`]: testRunnerSpec,
  tox: defineTestRunner("-a -l --listenvs --listenvs-all --showconfig --notest"),
  nox: {
    ...noxSpec,
    options: `${noxSpec.options} -s|-e|--session|--sessions=`,
    effects: [
      runsTests,
      (invocation) => invocation.getOptionValues("-s").forEach((session) => void runPythonTask(invocation, session)),
    ],
  },
  behat: defineTestRunner("--definitions"),
  ctest: defineTestRunner("-N --show-only --print-labels"),
  bats: defineTestRunner("-c --count"),
  playwright: {
    otherOptions: "switch",
    commands: {
      test: { ...snapshotRunnerSpec, options: `${snapshotRunnerSpec.options} --output=deleteTree` },
      "install install-deps": installsPackages,
      "show-report show-trace codegen open": serves,
      "screenshot pdf": { otherOptions: "value", options: "--full-page", operands: ["download", "overwrite"] },
    },
  },
  cypress: {
    otherOptions: "switch",
    commands: { "run open": runsTests, install: installsPackages, "verify info version": inspects },
  },
  coverage: {
    otherOptions: "switch",
    commands: {
      run: {
        stopAtOperand: true,
        options: "--source= --rcfile= --omit= --include=",
        effects: (invocation) =>
          invocation.run(["python", ...(invocation.hasOption("-m") ? ["-m"] : []), ...invocation.operands]),
      },
      "report html xml json lcov combine": { options: "-o=overwrite", effects: runsProjectCode },
      erase: cleansBuild,
    },
  },
  "nyc c8": {
    otherOptions: "switch",
    options: "-r|--reporter= -x|--exclude= -n|--include= --lines=",
    stopAtOperand: true,
    commands: {
      "report check-coverage merge": acceptAnyOptions(runsProjectCode),
      "*": { raw: true, effects: (invocation) => invocation.run(invocation.operands) },
    },
  },
};
