import { FigqaError, mapParts, type NormalImage } from "@figqa/domain";
import { normaliseImage } from "@figqa/images";
import type { ModelOptions } from "@figqa/models";
import { fromWireMessages, type Handlers, type InferenceService, type Telemetry } from "@figqa/rpc";
import { inferenceMetrics } from "./metrics.ts";
import { type Model, openModel } from "./model.ts";
import type { ModelSettings } from "./settings.ts";
import { defuse } from "./special-tokens.ts";

export interface InferenceOptions extends ModelOptions {
  models: ReadonlyMap<string, ModelSettings>;
  telemetry: Telemetry;
}

export interface Inference {
  handlers: Handlers<typeof InferenceService>;
  /** Says how a model stands, or fails with what is wrong. Makes no model call. */
  check(model: string): Promise<string>;
  close(): Promise<void>;
}

export function createInference({ models, telemetry, ...modelOptions }: InferenceOptions): Inference {
  const context = { ...modelOptions, log: telemetry.log, metrics: inferenceMetrics(telemetry.registry) };
  const opened = new Map<string, Model>();

  /** A model is opened at its first use, so that one that is set up badly hinders no other. */
  async function using<Result>(name: string, use: (model: Model) => Promise<Result>): Promise<Result> {
    const settings = models.get(name);
    if (settings === undefined) {
      const known = [...models.keys()].join(", ");
      throw new FigqaError("NOT_FOUND", `No model is named "${name}". There is: ${known}.`, {
        systemic: true,
      });
    }
    try {
      const model = opened.get(name) ?? openModel(name, settings, context);
      opened.set(name, model);
      return await use(model);
    } catch (caught) {
      throw FigqaError.from(caught).about(name);
    }
  }

  return {
    handlers: {
      complete: (request, { signal }) =>
        using(request.model, async (model) => {
          const messages = await mapParts<Uint8Array, NormalImage>(
            fromWireMessages(request.messages),
            async (part) =>
              "text" in part ? { text: defuse(part.text) } : { image: await normaliseImage(part.image) },
          );
          return { completion: await model.complete({ messages, affinityKey: request.affinityKey, signal }) };
        }),
      describeModel: ({ model: name }) =>
        using(name, async ({ backend, settings, profile }) => ({
          name,
          id: await backend.id(),
          revision: settings.revision,
          maxShots: (await profile()).maxShots,
          embedded: settings.url === undefined,
        })),
    },
    check: (name) => using(name, ({ backend }) => backend.check()),
    close: async () => void (await Promise.all([...opened.values()].map(({ backend }) => backend.close()))),
  };
}
