import { changesLocal, defineEffect, inspects, withWording } from "../../model/effects.ts";
import { createToken, joinValues, type Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, type ProgramTable } from "../../spec/spec.ts";
import { weakensProtection } from "./firewalls.ts";
import { resetsCache } from "./power.ts";

const opens = defineEffect("system:opens", "medium", "execution");
const setsClipboard = defineEffect("system:setsClipboard", "medium", "system_change");
const readsClipboard = defineEffect("system:readsClipboard", "medium", "read");
const notifies = defineEffect("system:notifies", "low", "read");
export const capturesScreen = defineEffect("system:capturesScreen", "medium", "read");
const controlsDesktop = defineEffect("system:controlsDesktop", "high", "execution");
export const changesPreference = defineEffect("system:changesPreference", "medium", "system_change");
export const erasesPreferences = defineEffect("system:erasesPreferences", "high", "deletion");
const changesDisplayAccess = {
  ...withWording(weakensProtection, "changesDisplayAccess"),
  reason: "system:changesAccount.reason",
};
const readsSelection = withWording(readsClipboard, "readsSelection");
const setsSelection = withWording(setsClipboard, "setsSelection");

const XDOTOOL_QUERY = /^(?:get\w+|version|\d+|--shell)$/;
const XDOTOOL_ARRANGEMENT = /^(?:window(?:focus|activate|raise|move|size|minimize)|--sync|%(?:\d+|@))$/;
const XDOTOOL_SEARCH_SWITCH = /^--(?:name|class|classname|role|onlyvisible|all|any|sync)$/;

/** A schema or domain and the key after it name one setting. */
export function toSettingName(operands: readonly Value[]): Value[] {
  return operands.length > 0 ? [joinValues(operands.slice(0, 2), " ")] : [];
}

function analyseSettingChange(invocation: ProgramInvocation): void {
  const names = invocation.program === "dconf" ? invocation.operands.slice(0, 1) : toSettingName(invocation.operands);
  invocation.report(changesPreference, names);
}

/** X11's programs use the primary selection unless an option selects the clipboard. */
function reportSelectionAccess(invocation: ProgramInvocation, isRead: boolean, usesClipboard: boolean): void {
  if (usesClipboard) invocation.report(isRead ? readsClipboard : setsClipboard);
  else invocation.report(isRead ? readsSelection : setsSelection);
}

function analyseXclip(invocation: ProgramInvocation): void {
  const selection = invocation.getOptionValue("-selection")?.text ?? "primary";
  reportSelectionAccess(invocation, invocation.hasOption("-o"), !/^[ps]/i.test(selection));
}

function analyseXsel(invocation: ProgramInvocation): void {
  const isWrite =
    invocation.hasOption("-i --input -a --append -c --clear -d --delete") ||
    (Boolean(invocation.stdin) && !invocation.hasOption("-o --output"));
  reportSelectionAccess(invocation, !isWrite, invocation.hasOption("-b --clipboard"));
}

/** The arguments after a leading `search SWITCH... PATTERN`, to which further commands can be chained. */
function skipWindowSearch(args: readonly Value[]): readonly Value[] {
  if (args[0]?.text !== "search") return args;
  const patternIndex = args.findIndex(({ text }, index) => index > 0 && !XDOTOOL_SEARCH_SWITCH.test(text));
  const pattern = args[patternIndex];
  return pattern?.known && !pattern.text.startsWith("-") ? args.slice(patternIndex + 1) : args;
}

function analyseXdotool(invocation: ProgramInvocation): void {
  const actions = skipWindowSearch(invocation.args).filter(({ text }) => !XDOTOOL_QUERY.test(text));
  if (actions.length === 0) invocation.report(inspects);
  else if (actions.every(({ text }) => XDOTOOL_ARRANGEMENT.test(text)))
    invocation.report(withWording(changesLocal, "arrangesWindows"));
  else invocation.report(withWording(controlsDesktop, "accessesDesktop"));
}

function analyseOpen(invocation: ProgramInvocation): void {
  invocation.report(opens, [...invocation.getOptionValues("-a -b"), ...invocation.operands]);
  for (const operand of invocation.operands) {
    if (/^https?:/.test(operand.text)) invocation.download(operand);
    else if (/\.(?:app|command|sh|pkg|desktop|jar)\/?$/.test(operand.text)) invocation.loadScript(operand);
  }
}

/** A bare `+` turns access control off. */
function analyseXhost(invocation: ProgramInvocation): void {
  const { operands } = invocation;
  if (operands.length === 0) invocation.report(inspects);
  else if (operands.some(({ text }) => text === "+")) invocation.report(weakensProtection);
  else
    invocation.report(
      changesDisplayAccess,
      operands.filter(({ text }) => text !== "-"),
    );
}

/** Without `--overwrite`, scrot adds a number to a name that is taken. */
function writeScrotFile(invocation: ProgramInvocation): void {
  const path = invocation.getOptionValue("--file") ?? invocation.operands[0];
  if (!path) invocation.create(createToken("…"));
  else if (invocation.hasOption("--overwrite")) invocation.overwrite(path);
  else invocation.create(path, undefined, { wording: "copiesWithoutReplacing" });
}

export const desktopPrograms: ProgramTable = {
  "open xdg-open gnome-open wslview": { options: "-a= -b= -[eWRngjtF] --args=...", effects: analyseOpen },
  "pbcopy clip": acceptAnyOptions(setsClipboard),
  pbpaste: acceptAnyOptions(readsClipboard),
  "wl-copy": { ...acceptAnyOptions(setsClipboard), when: { "-p --primary": setsSelection } },
  "wl-paste": { ...acceptAnyOptions(readsClipboard), when: { "-p --primary": readsSelection } },
  xclip: {
    options:
      "-selection|-select|-sel|-se= -t|-target= -d|-display= -o|-out -i|-in -f|-filter -r|-rmlastnl -quiet -silent",
    operands: "read",
    effects: analyseXclip,
  },
  xsel: acceptAnyOptions(analyseXsel),
  "notify-send": { raw: true, operandsAreData: true, effects: notifies },
  logger: {
    options: "-[is] -t|--tag= -p|--priority= -n|--server= -P|--port=",
    operandsAreData: true,
    effects: withWording(changesLocal, "writesSystemLog"),
    when: {
      "-n": (invocation) =>
        invocation.upload(invocation.getOptionValue("-n") ?? "", invocation.stdin, ...invocation.operands),
    },
  },
  say: {
    options: "-v|--voice= -r|--rate= -f|--input-file=read -o|--output-file=overwrite",
    operandsAreData: true,
    effects: withWording(notifies, "speaksText"),
  },
  screencapture: { ...acceptAnyOptions(capturesScreen, "overwrite"), options: "-t= -T= -R= -l= -D=" },
  scrot: {
    ...acceptAnyOptions([capturesScreen, writeScrotFile]),
    options: "-o|--overwrite -F|--file= -t= -l= -D= -a= -d|--delay= -q|--quality= -e|--exec=shell",
  },
  xdotool: { raw: true, effects: analyseXdotool },
  "ydotool cliclick": { raw: true, effects: controlsDesktop },
  "fc-cache": { ...acceptAnyOptions(resetsCache), options: "-V|--version", help: "-V" },
  xhost: { raw: true, effects: analyseXhost },
  "xrandr xset setxkbmap xbacklight brightnessctl amixer": acceptAnyOptions((invocation) => {
    const isQuery = invocation.args.every(
      ({ text }, index) =>
        /^(?:-?q|--query|-get|-query|g|get|-l|--list|-V|-d|-display|:\d)$/.test(text) ||
        invocation.args[index - 1]?.text === "-d",
    );
    invocation.report(isQuery ? inspects : withWording(changesLocal, "adjustsDesktop"));
  }),
  "gsettings dconf": {
    options: "-f",
    operandsAreNames: true,
    commands: {
      "get read list dump range describe list-schemas list-keys list-recursively": inspects,
      "set write load": analyseSettingChange,
      reset: { operands: "name", effects: analyseSettingChange, when: { "-f": erasesPreferences } },
      "reset-recursively": { operands: "name", effects: erasesPreferences },
    },
  },
};
