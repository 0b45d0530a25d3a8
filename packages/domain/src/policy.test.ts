import { expect, it } from "vitest";
import { checked } from "./checked.ts";
import { nextStep, PAPER_POLICY, policySchema } from "./policy.ts";

const question = (text, options = []) => ({ text, options, caption: "", figureType: "", subfigures: 0 });
const first = (confidence) => ({ strategy: PAPER_POLICY.first, confidence });

it("keeps the first answer at the threshold, and not below it", () => {
  expect(nextStep(PAPER_POLICY, question("Why?"), [])).toEqual({ ask: PAPER_POLICY.first });
  expect(nextStep(PAPER_POLICY, question("Why?"), [first(0.9)])).toEqual({ keep: first(0.9) });
  expect(nextStep(PAPER_POLICY, question("Why?"), [first(0.8999)])).toHaveProperty("ask");
});

it("escalates an answer with no confidence, even at threshold 0", () => {
  expect(nextStep({ ...PAPER_POLICY, threshold: 0 }, question("Why?"), [first(undefined)])).toHaveProperty(
    "ask",
  );
});

it.each([
  [question("In plot (a), is the loss falling?"), "pixtral:2s_q_f"],
  [question("What is the loss?"), "pixtral:2s_q_img_f"],
  [
    question("Is it one of these?", [
      { label: "A", text: "red" },
      { label: "B", text: "blue" },
    ]),
    "internvl:1s_q_f",
  ],
])("routes by kind, and keeps the routed answer however unsure (%#)", (asked, route) => {
  expect(nextStep(PAPER_POLICY, asked, [first(0.5)])).toEqual({ ask: route });
  const routed = { strategy: route, confidence: 0.1 };
  expect(nextStep(PAPER_POLICY, asked, [first(0.5), routed])).toEqual({ keep: routed });
});

it("does not ask the first strategy again where a route names it", () => {
  const policy = { ...PAPER_POLICY, routes: { ...PAPER_POLICY.routes, open: PAPER_POLICY.first } };
  expect(nextStep(policy, question("Why?"), [first(0.1)])).toEqual({ keep: first(0.1) });
});

it.each([
  [{ threshold: 90 }, "threshold"],
  [{ routes: { binary: "m:0s" } }, "routes.open"],
  [{ first: "m:9s" }, '"m:9s" is not a strategy'],
  [{ treshold: 0.5 }, "treshold"],
  [{ format: 2 }, "format 1"],
])("names what is wrong with a policy (%j)", (change, message) => {
  expect(() => checked(policySchema, { ...PAPER_POLICY, ...change }, "p")).toThrow(message);
});
