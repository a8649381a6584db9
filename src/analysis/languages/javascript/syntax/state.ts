/** The state of one conversion. */
export const state: {
  source: string;
  /** The `var` names of the function that is being converted. */
  hoistedNames: string[];
} = { source: "", hoistedNames: [] };
