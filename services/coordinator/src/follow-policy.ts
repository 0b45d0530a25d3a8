import { at, FigqaError, nextStep, type Policy, type Question, totalUsage } from "@figqa/domain";
import { type AnswerResponseSchema, type Init, toFailure } from "@figqa/rpc";
import type { Answered } from "./stage.ts";

interface Failed {
  strategy: string;
  confidence?: undefined;
  fault: FigqaError;
}

/**
 * Asks strategies until the policy keeps an answer. Someone is waiting, so a failed stage does not
 * end it: the reply is the best answer that could be had, marked degraded.
 */
export async function followPolicy(
  policy: Policy,
  question: Question,
  ask: (strategy: string) => Promise<Answered>,
  signal: AbortSignal,
): Promise<Init<typeof AnswerResponseSchema>> {
  const attempts: (Answered | Failed)[] = [];
  let step = nextStep(policy, question, attempts);
  while ("ask" in step) {
    const strategy = step.ask;
    attempts.push(
      await ask(strategy).catch((caught: unknown) => ({ strategy, fault: FigqaError.from(caught) })),
    );
    signal.throwIfAborted();
    step = nextStep(policy, question, attempts);
  }

  const answered = attempts.filter((attempt) => "answer" in attempt);
  const failed = attempts.filter((attempt) => "fault" in attempt);
  const kept = "answer" in step.keep ? step.keep : answered.findLast(({ answer }) => answer !== "");
  if (kept === undefined) throw at(failed, 0).fault;
  return {
    answer: kept.answer,
    confidence: kept.confidence,
    strategy: kept.strategy,
    stages: attempts.map((attempt) =>
      "fault" in attempt ? { strategy: attempt.strategy, failure: toFailure(attempt.fault) } : attempt,
    ),
    usage: totalUsage(answered.map(({ completion }) => completion.usage)),
    degraded: failed.length > 0,
  };
}
