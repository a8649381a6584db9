import { evaluator } from "./index.ts";

/** The build defers the import, so that a command without code does not load the evaluator. */
export const loadEvaluator: () => typeof evaluator = () => evaluator;
