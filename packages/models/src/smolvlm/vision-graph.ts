import type { Value } from "../graph/graph.ts";
import {
  attention,
  feedForward,
  layerNorm,
  patchEmbedding,
  pixelInput,
  project,
  residual,
} from "../graph/layers.ts";
import type { ModelGraph } from "../graph/model-graph.ts";
import { type Config, tokensPerSide } from "./config.ts";

export interface VisionOutputs {
  features: Float32Array;
}

const TOWER = "model.vision_model";
const HALVES = [0.5, 0.5, 0.5];

/** From a tile's `pixels` to the `features` that stand for its tokens in the prompt. */
export function describeVision(graph: ModelGraph, config: Config): void {
  const vision = config.vision_config;
  const norm = (x: Value, module: string): Value => layerNorm(graph, x, module, vision.layer_norm_eps);

  const pixels = pixelInput(graph, { size: vision.image_size, mean: HALVES, deviation: HALVES });
  const patches = patchEmbedding(graph, pixels, `${TOWER}.embeddings.patch_embedding`, vision.patch_size);
  let x = graph.op("Add", [patches, graph.weight(`${TOWER}.embeddings.position_embedding.weight`)]);
  for (let index = 0; index < vision.num_hidden_layers; index++) {
    const layer = `${TOWER}.encoder.layers.${index}`;
    const attended = attention(graph, norm(x, `${layer}.layer_norm1`), {
      heads: vision.num_attention_heads,
      query: `${layer}.self_attn.q_proj`,
      key: `${layer}.self_attn.k_proj`,
      value: `${layer}.self_attn.v_proj`,
      output: `${layer}.self_attn.out_proj`,
    });
    x = residual(graph, x, attended);
    const mlp = { up: `${layer}.mlp.fc1`, down: `${layer}.mlp.fc2`, activation: vision.hidden_act };
    x = residual(graph, x, feedForward(graph, norm(x, `${layer}.layer_norm2`), mlp));
  }
  const tokens = pixelShuffle(graph, norm(x, `${TOWER}.post_layernorm`), config);
  graph.output("features", project(graph, tokens, "model.connector.modality_projection.proj"));
}

/** Joins each square of neighbouring patches into one wide token. */
function pixelShuffle(graph: ModelGraph, patches: Value, config: Config): Value {
  const side = tokensPerSide(config);
  const squares = graph.reshape(patches, [0, side, config.scale_factor, side, -1]);
  return graph.reshape(graph.op("Transpose", [squares], { perm: [0, 1, 3, 2, 4] }), [0, side * side, -1]);
}
