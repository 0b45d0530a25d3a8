import type { Completion } from "@figqa/domain";
import { Counter, Gauge, type Registry } from "prom-client";

export interface InferenceMetrics {
  calls: Counter<"model" | "outcome">;
  reused: Counter<"model">;
  retries: Counter<"model">;
  tokens: Counter<"model" | "kind">;
  pending: Gauge<"model">;
}

export function inferenceMetrics(registry: Registry): InferenceMetrics {
  const registers = [registry];
  return {
    calls: new Counter({
      name: "figqa_model_calls_total",
      help: "Model calls, by how they ended.",
      labelNames: ["model", "outcome"],
      registers,
    }),
    reused: new Counter({
      name: "figqa_model_reused_total",
      help: "Completions that cost no call: stored, or shared with an identical call in flight.",
      labelNames: ["model"],
      registers,
    }),
    retries: new Counter({
      name: "figqa_model_retries_total",
      help: "Requests sent again after a passing fault.",
      labelNames: ["model"],
      registers,
    }),
    tokens: new Counter({
      name: "figqa_model_tokens_total",
      help: "Tokens as servers count them. The cached ones are among the prompt's.",
      labelNames: ["model", "kind"],
      registers,
    }),
    pending: new Gauge({
      name: "figqa_model_pending_calls",
      help: "Model calls that are running or waiting for a slot.",
      labelNames: ["model"],
      registers,
    }),
  };
}

export function countCall(
  { calls, tokens }: InferenceMetrics,
  model: string,
  { usage, truncated }: Completion,
): void {
  calls.inc({ model, outcome: truncated ? "truncated" : "answered" });
  tokens.inc({ model, kind: "prompt" }, usage?.promptTokens ?? 0);
  tokens.inc({ model, kind: "cached" }, usage?.cachedTokens ?? 0);
  tokens.inc({ model, kind: "completion" }, usage?.completionTokens ?? 0);
}
