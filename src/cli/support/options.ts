/** Checks an option's value against its choices. */
export function parseChoice<Choice extends string, Input extends string | undefined>(
  option: string,
  value: Input,
  choices: readonly Choice[],
): Choice | Exclude<Input, string> {
  if (value === undefined) return value as Exclude<Input, string>;
  const choice = choices.find((candidate) => candidate === value.trim().toLowerCase());
  if (choice) return choice;
  throw new Error(`${option} must be one of ${choices.join(", ")}, not ${JSON.stringify(value)}`);
}
