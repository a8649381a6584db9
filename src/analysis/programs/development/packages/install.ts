import {
  changesDependencies,
  downloadsPackages,
  type Effect,
  inspects,
  installsLocalPackages,
  mayShowSecret,
  showsSecret,
  withWording,
} from "../../../model/effects.ts";
import { joinValues, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { RuleAction, Spec } from "../../../spec/spec.ts";
import { defineDryRun } from "../dry-run.ts";
import * as packages from "./effects.ts";

const ADDRESS = /(?:\b[a-z+]{2,12}:\/\/|\bgit@)\S+/;
const REPOSITORY_SHORTHAND = /^(?:(github|gitlab|bitbucket):|(?=[a-z][\w-]*\/[\w.-]+(?:#|$)))/i;
/** Settings whose value may be a URL with a password. */
const URL_KEY = /registr|index|proxy|url|mirror|repositor|find-links|sumdb|http-basic/i;
const GLOBAL_INSTALL_OPTIONS = "--global --user --system --break-system-packages";
const REGISTRY_OPTIONS = "--registry --index-url --extra-index-url --index --default-index --find-links";
const SECRET_KEY = /auth|token|password|secret|api[-_]?key|credential|http-basic/i;
const REGISTRY_KEY = /registry|index-url|trusted-host|proxy|strict-ssl|script-shell|node-options|toolexec/i;

/** The address of a package that does not come from a registry. */
export function getPackageAddress(name: Value): Value | undefined {
  const address = name.text.startsWith("file:") ? undefined : ADDRESS.exec(name.text)?.[0];
  return address === undefined ? undefined : { ...name, text: address };
}

/** Reports the installation of `names`, or of the project's dependencies if `names` is empty. */
export function analyseInstall(
  invocation: ProgramInvocation,
  names: readonly Value[] = invocation.operands,
  isGlobal = invocation.hasOption(GLOBAL_INSTALL_OPTIONS) || invocation.getOptionValue("--location")?.text === "global",
): void {
  const registryPackages: Value[] = [];
  for (const name of [...names, ...invocation.getOptionValues("--git --editable")]) {
    const address = getPackageAddress(name);
    const isShorthand =
      /^(?:p?npm|yarn|bun)$/.test(invocation.program) &&
      REPOSITORY_SHORTHAND.test(name.text) &&
      !/\.tgz$|^packages\//.test(name.text);
    if (address || isShorthand)
      invocation.report(packages.installsFromAddress, [address ? invocation.toTarget(address, "host") : name]);
    else registryPackages.push(name);
  }
  if (isGlobal || registryPackages.length > 0 || names.length === 0) {
    invocation.report(
      isGlobal ? packages.installsGlobally : getProjectInstallEffect(invocation, registryPackages),
      (isGlobal ? names : registryPackages).map((name) =>
        /^[./]/.test(name.text) && !name.text.endsWith("...")
          ? invocation.toTarget({ ...name, text: name.text.replace(/\[.*/s, "") }, "path")
          : name,
      ),
    );
  }
  const registries = invocation.getOptionValues(REGISTRY_OPTIONS).filter(getPackageAddress);
  if (registries.length > 0)
    invocation.report(
      packages.usesRegistry,
      registries.map((url) => invocation.toTarget(url, "host")),
    );
  if (invocation.hasOption("--break-system-packages")) invocation.report(packages.overridesSystem);
}

/** Subcommands that resolve or download dependencies without installing them. */
const RESOLVING_COMMAND = /^(?:cargo (?!b?install)|go get|bundler? (?:lock|cache|package))/;
const LOCAL_PACKAGE = /^(?:[./]|file:)|\.(?:whl|tgz|tar\.gz)$|\/$/;

function getProjectInstallEffect(invocation: ProgramInvocation, names: readonly Value[]): Effect {
  if (invocation.name.endsWith(" fetch")) return downloadsPackages;
  if (invocation.name === "poetry sync") return withWording(packages.installsPackages, "syncsPackages");
  const resolvesOnly =
    RESOLVING_COMMAND.test(invocation.name) || invocation.hasOption("--lock --lockfile-only --package-lock-only");
  if (resolvesOnly) return changesDependencies;
  // Dart packages and .NET tools have no install scripts.
  if (/^(?:dart|flutter|dotnet tool) /.test(invocation.name)) return downloadsPackages;
  const isLocal = names.length > 0 && names.every(({ text }) => LOCAL_PACKAGE.test(text));
  if (isLocal || invocation.hasOption("--offline --no-index")) return installsLocalPackages;
  // npm also reads `--ignore-scripts false`, and a later option overrides an earlier one.
  const mayEnableScripts = invocation.args.some(({ text }) => /(?:^|=)false$|^--no-ignore-scripts$/.test(text));
  return invocation.hasOption("--ignore-scripts") && !mayEnableScripts
    ? packages.installsWithoutScripts
    : packages.installsPackages;
}

/** Prefixes each version with its `language`, as a bare version number does not say what is installed. */
export function nameVersions(language: string, versions: readonly Value[]): Value[] {
  return versions.map((version) =>
    /^[\w.]+$/.test(version.text) && !version.text.includes(language) ? joinValues([`${language}@`, version]) : version,
  );
}

export const analyseGlobalInstall = (invocation: ProgramInvocation): void =>
  analyseInstall(invocation, invocation.operands, true);

/** A subcommand whose operands are package or resource names. */
export function defineNamedCommand(effects: RuleAction, options?: string): Spec {
  return { options, operands: "name", effects };
}

export function analyseConfigGet(invocation: ProgramInvocation): void {
  const secrets = invocation.operands.filter(({ text }) => SECRET_KEY.test(text) && !/author/i.test(text));
  const { operands, program } = invocation;
  // Only npm masks the credentials in a full listing and in a URL.
  const mayShowCredentials =
    program !== "npm" && (operands.length === 0 || operands.some(({ text, known }) => !known || URL_KEY.test(text)));
  invocation.report(secrets.length > 0 ? showsSecret : mayShowCredentials ? mayShowSecret : inspects, secrets);
}

/** `KEY VALUE` or `KEY=VALUE`. The value is left out of the report's sentences, as it may be a password. */
export function analyseConfigSet(invocation: ProgramInvocation): void {
  const key = invocation.operands[0]?.text.split("=")[0] ?? "";
  if (SECRET_KEY.test(key) && !/author/i.test(key)) invocation.report(packages.storesLogin);
  else if (!REGISTRY_KEY.test(key)) invocation.report(packages.configures, [key]);
  else {
    const hosts = invocation.operands
      .flatMap((operand) => getPackageAddress(operand) ?? [])
      .map((url) => invocation.toTarget(url, "host"));
    invocation.report(packages.changesRegistry, [key, ...hosts]);
  }
}

/** For `config KEY` and `config KEY VALUE`. */
export function analyseConfig(invocation: ProgramInvocation): void {
  if (invocation.hasOption("--unset --migrate --editor --edit") || invocation.operands[0]?.text === "edit")
    invocation.report(packages.configures, invocation.operands);
  else if (invocation.operands.length > 1) analyseConfigSet(invocation);
  else analyseConfigGet(invocation);
}

export const configSpec: Spec = {
  options: "--global --local --user -l|--long --editor=",
  otherOptions: "switch",
  commands: {
    "get list ls debug": analyseConfigGet,
    set: analyseConfigSet,
    "delete rm unset edit fix": defineNamedCommand(packages.configures),
  },
};

export function analysePublish(invocation: ProgramInvocation): void {
  const destinations = invocation
    .getOptionValues("--registry --repository --repository-url --publish-url")
    .map((destination) => invocation.toTarget(destination, getPackageAddress(destination) ? "host" : "name"));
  if (destinations.length > 0) invocation.report(withWording(packages.publishesPackage, "publishesTo"), destinations);
  else invocation.report(packages.publishesPackage, invocation.targets);
}

export const publishSpec: Spec = {
  otherOptions: "value",
  options:
    "--dry-run --skip-existing --registry= --repository= --repository-url= --publish-url= --allow-dirty --verbose",
  ...defineDryRun(),
  operands: "name",
  effects: analysePublish,
};
