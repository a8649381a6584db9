/** Parses the value of the option `--name`. Throws unless it is an integer of at least `minimum`. */
export function parseIntegerOption(name: string, value: string, minimum = Number.NEGATIVE_INFINITY): number {
  const integer = Number(value);
  if (Number.isInteger(integer) && integer >= minimum) return integer;
  const range = Number.isFinite(minimum) ? ` of at least ${minimum}` : "";
  throw new Error(`--${name} must be an integer${range}, not ${JSON.stringify(value)}.`);
}

/** The `available` names that `requested` lists, or all of them if it is empty. Throws on an unknown name. */
export function selectNames(requested: readonly string[], available: readonly string[]): string[] {
  const unknown = requested.find((name) => !available.includes(name));
  if (unknown) throw new Error(`There is no part ${unknown}; choose from ${available.join(", ")}.`);
  return available.filter((name) => requested.length === 0 || requested.includes(name));
}
