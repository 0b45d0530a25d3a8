import { z } from "zod";
import { FigqaError } from "./error.ts";
import { KINDS, kindOf } from "./kind.ts";
import type { Question } from "./question.ts";
import { parseStrategy } from "./strategy.ts";

const strategyName = z.string().superRefine((name, context) => {
  try {
    parseStrategy(name);
  } catch (caught) {
    context.addIssue(FigqaError.from(caught).message);
  }
});

const format = z.literal(1, "this version of figqa reads policies of format 1").default(1);

export const policySchema = z.discriminatedUnion("method", [
  z.strictObject({ format, method: z.literal("single"), strategy: strategyName }),
  z.strictObject({
    format,
    method: z.literal("cascade"),
    first: strategyName,
    threshold: z.number().min(0).max(1),
    routes: z.record(z.enum(KINDS), strategyName),
  }),
  z.strictObject({ format, method: z.literal("kinds"), routes: z.record(z.enum(KINDS), strategyName) }),
]);

/** Data that says which strategies answer a question. */
export type Policy = z.output<typeof policySchema>;

export const PAPER_POLICY: Policy = {
  format: 1,
  method: "cascade",
  first: "internvl:1s_q_img_f:blip2",
  threshold: 0.9,
  routes: { binary: "pixtral:2s_q_f", choice: "internvl:1s_q_f", open: "pixtral:2s_q_img_f" },
};

export function singlePolicy(strategy: string): Policy {
  return { format: 1, method: "single", strategy: parseStrategy(strategy).name };
}

export function strategiesOf(policy: Policy): string[] {
  if (policy.method === "single") return [policy.strategy];
  const first = policy.method === "cascade" ? [policy.first] : [];
  return [...new Set([...first, ...KINDS.map((kind) => policy.routes[kind])])];
}

export function modelsOf(policy: Policy): string[] {
  return [...new Set(strategiesOf(policy).map((strategy) => parseStrategy(strategy).model))];
}

export interface Attempt {
  strategy: string;
  confidence?: number | undefined;
}

export type Step<Kept> = { ask: string } | { keep: Kept };

/** Given the attempts so far: the strategy to ask next, or the attempt to keep. */
export function nextStep<Kept extends Attempt>(
  policy: Policy,
  question: Question,
  attempts: readonly Kept[],
): Step<Kept> {
  const stepTo = (strategy: string): Step<Kept> => {
    const keep = attempts.find((attempt) => attempt.strategy === strategy);
    return keep ? { keep } : { ask: strategy };
  };
  if (policy.method === "single") return stepTo(policy.strategy);
  if (policy.method === "kinds") return stepTo(policy.routes[kindOf(question)]);

  const first = stepTo(policy.first);
  if ("ask" in first) return first;
  const { confidence } = first.keep;
  const sure = confidence !== undefined && confidence >= policy.threshold;
  return sure ? first : stepTo(policy.routes[kindOf(question)]);
}
