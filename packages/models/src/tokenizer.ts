import type { PreTrainedTokenizer } from "@huggingface/transformers";
import { z } from "zod";
import { loadRuntime } from "./runtime.ts";

/** A model's tokenizer.json. */
export const TokenizerFile = z.looseObject({
  added_tokens: z.array(z.looseObject({ id: z.number(), content: z.string() })),
});
export type TokenizerFile = z.infer<typeof TokenizerFile>;

export async function createTokenizer(file: TokenizerFile): Promise<PreTrainedTokenizer> {
  // The library imports ONNX Runtime, which must be set up first.
  await loadRuntime();
  const { PreTrainedTokenizer } = await import("@huggingface/transformers");
  return new PreTrainedTokenizer(file, { clean_up_tokenization_spaces: false });
}
