import { createCoordinator } from "@figqa/coordinator";
import type { OnProgress } from "@figqa/domain";
import { builtInEmbedders, createEmbedding } from "@figqa/embedding";
import { createInference } from "@figqa/inference";
import { createRetrieval } from "@figqa/retrieval";
import {
  type Address,
  type Client,
  connect,
  EmbeddingService,
  EnsembleService,
  InferenceService,
  localClient,
  RetrievalService,
  type Telemetry,
} from "@figqa/rpc";
import { openStore } from "@figqa/store";
import type { Remotes } from "./remotes.ts";
import type { Setup } from "./setup.ts";

/** A client of each service in this process. A service loads nothing until it is called. */
export interface System {
  embedding: Client<typeof EmbeddingService>;
  retrieval: Client<typeof RetrievalService>;
  inference: Client<typeof InferenceService>;
  coordinator: Client<typeof EnsembleService>;
  /** The inference service that has a model, here or in another process. */
  inferenceFor(model: string): Client<typeof InferenceService>;
  checkModel(name: string): Promise<string>;
  close(): Promise<void>;
}

export function startSystem(
  setup: Setup,
  { telemetry, onProgress }: { telemetry: Telemetry; onProgress: OnProgress },
  remotes: Remotes = {},
): System {
  const { cacheDir, models, pool, provider } = setup;
  const connections: { close(): void }[] = [];
  function kept<Opened extends { close(): void }>(opened: Opened): Opened {
    connections.push(opened);
    return opened;
  }

  const embedders = builtInEmbedders({ cacheDir, onProgress, provider, weights: setup.weights });
  const embedding = localClient(
    EmbeddingService,
    kept(createEmbedding({ embedders, cacheDir, telemetry })).handlers,
    telemetry,
  );
  const embeddingToCall = remotes.embedding
    ? kept(connect(EmbeddingService, remotes.embedding)).client
    : embedding;
  const retrievalHandlers = createRetrieval({ pool, cacheDir, onProgress, embedding: embeddingToCall });
  const retrieval = localClient(RetrievalService, retrievalHandlers, telemetry);

  const modelServers = createInference({
    models,
    cacheDir,
    onProgress,
    provider,
    telemetry,
    openStore: () => openStore(setup.store),
  });
  const inference = localClient(InferenceService, modelServers.handlers, telemetry);
  const inferenceAt = (address: Address): System["inference"] =>
    kept(connect(InferenceService, address)).client;
  const anyModel = remotes.inference ? inferenceAt(remotes.inference) : inference;
  const byModel = new Map(
    [...(remotes.inferenceByModel ?? [])].map(([model, address]) => [model, inferenceAt(address)]),
  );

  const inferenceFor: System["inferenceFor"] = (model) => byModel.get(model) ?? anyModel;

  const coordinatorHandlers = createCoordinator({
    ...setup,
    telemetry,
    embedding: embeddingToCall,
    retrieval: remotes.retrieval ? kept(connect(RetrievalService, remotes.retrieval)).client : retrieval,
    inferenceFor,
  });
  return {
    embedding,
    retrieval,
    inference,
    coordinator: localClient(EnsembleService, coordinatorHandlers, telemetry),
    inferenceFor,
    checkModel: modelServers.check,
    async close() {
      for (const connection of connections) connection.close();
      await modelServers.close();
    },
  };
}
