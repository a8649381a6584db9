import { createLiteral } from "../../model/value.ts";
import type { Frame } from "../../runtime/frame.ts";
import { createScalarBinding, INHERITED } from "../../runtime/scope.ts";

/** The shell options that the analysis models, by their names in bash where it has them. */
export type ShellOption = "errexit" | "allexport" | "globstar" | "dotglob" | "nocaseglob" | "lastpipe" | "shwordsplit";

export interface GlobOptions {
  /** A `**` component that is followed by a slash matches any number of directories. */
  globstar: boolean;
  /** A final `**` component matches everything below its directory. Otherwise it is `*`. */
  trailingGlobstar: boolean;
  dotglob: boolean;
  nocaseglob: boolean;
}

const ENABLED = createScalarBinding(createLiteral("on"));

export function setOption({ scope }: Frame, option: ShellOption, isEnabled: boolean): void {
  scope.set(`+${option}`, isEnabled ? ENABLED : INHERITED);
}

/** Whether `option` is enabled on any path that leads here. */
export function mayHaveOption({ scope }: Frame, option: ShellOption): boolean {
  return scope.get(`+${option}`).some((binding) => binding !== INHERITED);
}

/** How the shell of `frame` expands wildcards. */
export function getGlobOptions(frame: Frame): GlobOptions {
  const trailingGlobstar = mayHaveOption(frame, "globstar");
  return {
    globstar: trailingGlobstar || frame.dialect === "zsh",
    trailingGlobstar,
    dotglob: mayHaveOption(frame, "dotglob"),
    nocaseglob: mayHaveOption(frame, "nocaseglob"),
  };
}
