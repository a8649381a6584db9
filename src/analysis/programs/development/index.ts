import type { ProgramTable } from "../../spec/spec.ts";
import { git } from "./git/git.ts";
import { jujutsu } from "./git/jujutsu.ts";
import { otherVersionControl } from "./git/other-systems.ts";
import { hosting } from "./hosting/hosting.ts";
import { javascript } from "./packages/javascript.ts";
import { platforms } from "./packages/platforms.ts";
import { python } from "./packages/python.ts";
import { rubyAndPhp } from "./packages/ruby-php.ts";
import { rustAndGo } from "./packages/rust-go.ts";
import { versionManagers } from "./packages/version-managers.ts";
import { deployment } from "./services/deployment.ts";
import { frameworks } from "./services/frameworks.ts";
import { migrations } from "./services/migrations.ts";
import { goalRunners } from "./tasks/goals.ts";
import { taskRunners } from "./tasks/runners.ts";
import { agents } from "./tools/agents.ts";
import { builders } from "./tools/builders.ts";
import { linters } from "./tools/linters.ts";
import { projectState } from "./tools/project-state.ts";
import { testing } from "./tools/testing.ts";

/**
 * The rule tables of development tools, most frequently used first. For each invocation:
 * 1. The registry finds the program's `Spec` in one of these tables.
 * 2. The spec parses the options and selects the subcommand.
 * 3. Its effects are reported directly, or by an `analyseX` handler if they depend on the arguments.
 * 4. Package scripts and task recipes are analysed as shell source, or rated by name if the source is unavailable.
 */
export const development: readonly (() => ProgramTable)[] = [
  () => git,
  () => javascript,
  () => python,
  () => rustAndGo,
  () => taskRunners,
  () => hosting,
  () => testing,
  () => linters,
  () => builders,
  () => goalRunners,
  () => rubyAndPhp,
  () => platforms,
  () => versionManagers,
  () => frameworks,
  () => migrations,
  () => deployment,
  () => otherVersionControl,
  () => jujutsu,
  () => agents,
  () => projectState,
];
