import {
  badInput,
  badSetUp,
  checked,
  checkSetting,
  FigqaError,
  lettered,
  type Policy,
  policySchema,
  priorsOf,
  type Question,
  settingOf,
  singlePolicy,
  strategiesOf,
} from "@figqa/domain";
import { normaliseImage } from "@figqa/images";
import {
  AnswerRequestSchema,
  type Client,
  type EmbeddingService,
  type EnsembleService,
  embedQuestions,
  type Handlers,
  type PrepareIndexResponse,
  type RetrievalService,
  type Telemetry,
  toFailure,
  validated,
} from "@figqa/rpc";
import { Histogram } from "prom-client";
import { exemplarFinder } from "./exemplars.ts";
import { followPolicy } from "./follow-policy.ts";
import { type Answered, runStage } from "./stage.ts";
import { type Resolved, type StrategyOptions, strategyResolver } from "./strategies.ts";
import { inParallel } from "./stream.ts";

export interface CoordinatorOptions extends StrategyOptions {
  retrieval: Client<typeof RetrievalService>;
  /** For requests that name none. */
  policy: Policy | undefined;
  countEndToken: boolean;
  embedding: Client<typeof EmbeddingService>;
  telemetry: Telemetry;
}

type Ensemble = Handlers<typeof EnsembleService>;

/** A service that is down degrades an answer. Any other fault refuses the question. */
function unlessDown(caught: unknown): undefined {
  if (FigqaError.from(caught).code !== "UNAVAILABLE") throw caught;
  return undefined;
}

export function createCoordinator(options: CoordinatorOptions): Ensemble {
  const resolve = strategyResolver(options);
  const find = exemplarFinder(options.retrieval);
  const confidences = new Histogram({
    name: "figqa_confidence",
    help: "The confidence of each stage's answer, where it has one.",
    labelNames: ["strategy"],
    buckets: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99],
    registers: [options.telemetry.registry],
  });

  function policyOf({ strategy, policy }: { strategy?: string; policy?: object | undefined }): Policy {
    if (strategy) return singlePolicy(strategy);
    if (policy) return checked(policySchema, policy, "The policy");
    if (options.policy) return options.policy;
    throw badSetUp(
      "Several models are configured and no policy. Name a strategy or a policy, or set `policy`.",
    );
  }

  async function priorsFor({ prior }: Policy, questions: Question[]): Promise<number[]> {
    return prior ? priorsOf(prior, questions, await embedQuestions(options.embedding, questions)) : [];
  }

  async function resolveIn(
    policy: Policy,
    strategy: string,
    index?: PrepareIndexResponse,
  ): Promise<Resolved> {
    const resolved = await resolve(strategy).catch((caught: unknown) => {
      const foreign = policy.fitted && !strategy.includes(":");
      throw foreign
        ? badSetUp(
            `The policy was fitted on the run "${strategy}", which is no strategy, so it can only be combined.`,
          )
        : caught;
    });
    if (policy.fitted)
      checkSetting(policy, strategy, settingOf({ ...resolved, index, countEndToken: options.countEndToken }));
    return resolved;
  }

  /** A policy on the wrong models is refused. One whose model is only down is served degraded. */
  async function checkServable(policy: Policy): Promise<void> {
    await Promise.all(strategiesOf(policy).map((strategy) => resolveIn(policy, strategy).catch(unlessDown)));
  }

  const answer: Ensemble["answer"] = async (request, { signal }) => {
    const policy = policyOf(request);
    if (policy.fitted) await checkServable(policy);
    const question = { ...request.question, options: lettered(request.question.options) };
    const asked = { question, image: await normaliseImage(request.image), figureId: request.figureId };
    const stageOptions = {
      ...options,
      find,
      showPrompt: request.showPrompt,
      fresh: request.fresh,
      signal,
    };
    const ask = async (strategy: string): Promise<Answered> => {
      const stage = await runStage(await resolveIn(policy, strategy), asked, stageOptions);
      if (stage.confidence !== undefined) confidences.observe({ strategy }, stage.confidence);
      return stage;
    };
    const priors = await priorsFor(policy, [question]).catch(unlessDown);
    const response = await followPolicy(
      policy,
      { question, label: request.label, prior: priors?.[0] },
      ask,
      signal,
    );
    return priors ? response : { ...response, degraded: true };
  };

  return {
    answer,

    answerStream: (requests, context) =>
      inParallel(requests, context.signal, async ({ id, request }, signal) => {
        try {
          if (request === undefined) throw badInput("request: value is required");
          const value = await answer(validated(AnswerRequestSchema, request), { signal });
          return { id, outcome: { case: "response", value } } as const;
        } catch (caught) {
          return { id, outcome: { case: "failure", value: toFailure(caught) } } as const;
        }
      }),

    estimatePriors: async (request) => ({
      unanswerable: await priorsFor(policyOf(request), request.questions),
    }),

    async preparePolicy(request, { signal }) {
      const policy = policyOf(request);
      const strategies = await Promise.all(
        strategiesOf(policy).map((strategy) => resolveIn(policy, strategy)),
      );
      await priorsFor(policy, []);
      const indexes: Record<string, PrepareIndexResponse> = {};
      for (const { name, embedder } of strategies.filter(({ retrieval }) => retrieval)) {
        indexes[embedder] ??= await options.retrieval.prepareIndex(
          { embedder, checkOnly: request.checkOnly },
          { signal },
        );
        await resolveIn(policy, name, indexes[embedder]);
      }
      return {
        policy,
        models: [...new Map(strategies.map(({ model, facts }) => [model, facts])).values()],
        indexes,
        prompts: Object.fromEntries(strategies.map(({ prompt, template }) => [prompt, template])),
        countEndToken: options.countEndToken,
      };
    },
  };
}
