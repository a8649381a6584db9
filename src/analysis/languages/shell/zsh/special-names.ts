import { createWordSet } from "../../../paths/names.ts";

/** Arrays that are another view of a colon-separated variable. */
export const TIED_ARRAYS = new Map(
  ["path", "cdpath", "fpath", "manpath", "module_path", "mailpath", "fignore", "psvar"].map((name) => [
    name,
    name.toUpperCase(),
  ]),
);

/** From zshparam(1) and zshmodules(1): an assignment to one of these changes what later commands mean. */
const CONTROL_PARAMETERS = createWordSet(`
  options commands functions dis_functions functions_source aliases dis_aliases galiases dis_galiases saliases dis_saliases
  nameddirs userdirs dirstack mapfile histchars prompt watch argv FPATH MODULE_PATH NULLCMD READNULLCMD ARGV0 STTY
  TMPPREFIX TMPSUFFIX HISTCHARS KEYBOARD_HACK USERNAME UID EUID GID EGID PROMPT4`);

export function isControlParameter(name: string): boolean {
  return CONTROL_PARAMETERS.has(name) || /^\d+$|_functions$/.test(name);
}

/** Hook functions, which zsh calls implicitly. */
export const HOOK_FUNCTION =
  /^(?:chpwd|periodic|precmd|preexec|zshaddhistory|zshexit|zsh_directory_name|TRAP[A-Z\d]+)$/;
