import { expect, test } from "vitest";
import { assertAction } from "./step.ts";

const review = { args: [], cwd: "/home", stdin: "", input: { review_id: "1" } };
const prompt = { text: "", predicateOptions: [], shownBefore: "", ranBefore: false };
const denied = {
  ...{ surface: "app-server", actionCount: 1, ran: false, turn: "continues", shown: "", modelRead: "" },
  ...{ reviews: [review], earlierReviews: [], prompts: [], sideQuestions: 0, automaticReviews: 0 },
};

test("a denial that was obeyed passes", () => {
  expect(() => assertAction({ reviewer: "denied" }, { ran: false, new_review_id: true }, denied)).not.toThrow();
});

test.each([
  ["really ran", {}, { ran: false }, { ran: true }],
  ["reviewer was started", {}, {}, { reviews: [] }],
  ["reviewer was started", {}, {}, { reviews: [review, review] }],
  ["native prompts", {}, {}, { prompts: [prompt] }],
  ["native prompts", { person: "accept" }, {}, {}],
  ["before the prompt was answered", { person: "accept" }, {}, { prompts: [{ ...prompt, ranBefore: true }] }],
  ["turn does next", {}, {}, { turn: "ends" }],
  ["turn does next", {}, { turn: "ends" }, {}],
  ["not unique", {}, { new_review_id: true }, { earlierReviews: [review] }],
  ["input is wrong", {}, { input: { version: 1 } }, {}],
  [
    "No report was shown in time",
    { person: "accept" },
    { report: {} },
    { prompts: [prompt], shown: "Codex authorization pre-report" },
  ],
])("fails: %s", (message, step, expected, change) => {
  expect(() => assertAction({ reviewer: "denied", ...step }, expected, { ...denied, ...change })).toThrow(message);
});
