/** Splits `REVISION:PATH`, `:PATH` or `:STAGE:PATH`. `undefined` for any other `name`, such as a pathspec with magic. */
export function splitObjectName(name: string): { revision: string; path: string } | undefined {
  if (/^:[!^(/]/.test(name)) return undefined;
  // A colon in `@{10:00}` or in a command substitution separates nothing.
  const maskedName = name.replace(/\{[^{}]*\}|\$\([^()]*\)/g, (text) => "_".repeat(text.length));
  const colonIndex = /^:[0-3]:/.test(name) ? 2 : maskedName.indexOf(":");
  return colonIndex < 0 ? undefined : { revision: name.slice(0, colonIndex), path: name.slice(colonIndex + 1) };
}
