import { type NormalImage, once } from "@figqa/domain";
import { loadSbert, type ModelOptions, SBERT_IDENTITY } from "@figqa/models";

export interface Input {
  text: string;
  /** Given where the embedder reads images. */
  image: NormalImage | undefined;
}

/** One measure of how alike two questions are. */
export interface Embedder {
  /** Its weights and pooling: all that can change a vector. */
  identity: string;
  readsImages: boolean;
  /** Unit vectors, each of which depends on its own input alone. */
  embed(inputs: Input[]): Promise<Float32Array[]>;
}

/** The embedders by name. Each loads its model when it is first asked for a vector. */
export function builtInEmbedders(options: ModelOptions): Map<string, Embedder> {
  const sbert = once(() => loadSbert(options));
  const embed: Embedder["embed"] = async (inputs) => (await sbert()).encode(inputs.map(({ text }) => text));
  return new Map([["sbert", { identity: SBERT_IDENTITY, readsImages: false, embed }]]);
}
