/** Paths inside the sandbox. */
export const HOME = "/home/dev";
export const WORKSPACE = "/home/dev/project";
export const REMOTES = "/home/remotes";
export const TEMP = "/tmp";
export const WRITABLE_ROOTS = ["/home", TEMP];
export const PROJECT_MOUNT = "/opt/project";
export const ANALYSER_MOUNT = "/opt/analyser";
