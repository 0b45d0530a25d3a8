import { type NormalImage, once } from "@figqa/domain";
import { z } from "zod";
import { buildGraph } from "../graph/build.ts";
import type { Value } from "../graph/graph.ts";
import { pixelInput } from "../graph/layers.ts";
import type { ModelGraph } from "../graph/model-graph.ts";
import { type ModelOptions, readModelJson } from "../hub.ts";
import { BICUBIC, decodePixels, type Pixels, resize } from "../pixels.ts";
import { count } from "./config.ts";
import type { Weights } from "./weights.ts";

/** Loads its model at the first image. */
export interface ImageEncoder {
  /** Names the weights, without loading them. */
  identity(): Promise<string>;
  encodeImage(image: NormalImage): Promise<Float32Array>;
}

export const PREPROCESSOR_FILE = "preprocessor_config.json";

const square = z
  .object({ height: count, width: count })
  .refine(({ height, width }) => height === width, "must be a square")
  .transform(({ width }) => width);
const steps = z.object({
  do_resize: z.literal(true).optional(),
  do_rescale: z.literal(true).optional(),
  do_normalize: z.literal(true).optional(),
  resample: z.literal(3, "must be 3, which is bicubic").optional(),
  rescale_factor: z.literal(1 / 255).optional(),
  image_mean: z.array(z.number()).length(3),
  image_std: z.array(z.number()).length(3),
});
/** Either the shorter side is scaled to `size` and the middle cut out, or the image is squeezed square. */
export const Preprocessor = steps.and(
  z.union([
    z
      .object({
        do_center_crop: z.literal(true).optional(),
        // Older files give bare numbers.
        size: count.or(z.object({ shortest_edge: count }).transform((size) => size.shortest_edge)),
        crop_size: count.or(square),
      })
      .refine(({ size, crop_size }) => crop_size <= size, "crop_size must not exceed size")
      .transform(({ size, crop_size }) => ({ shorterSide: size, side: crop_size })),
    z
      .object({ do_center_crop: z.literal(false).optional(), size: square })
      .transform(({ size }) => ({ shorterSide: undefined, side: size })),
  ]),
);

/** The square that the model sees, with the bytes that Python's image processor gives. */
export function preprocess(image: Pixels, { shorterSide, side }: z.infer<typeof Preprocessor>): Pixels {
  const kept = { width: side, height: side };
  if (shorterSide === undefined) return resize(image, kept, BICUBIC);
  const scaled = (length: number): number =>
    Math.trunc((shorterSide * length) / Math.min(image.width, image.height));
  return resize(image, { width: scaled(image.width), height: scaled(image.height) }, BICUBIC, kept);
}

export interface VisionModel<Config> {
  name: string;
  config: z.ZodType<Config>;
  /** From standardised pixels, `side` of them each way, to what stands for the image. */
  describe(graph: ModelGraph, pixels: Value, config: Config, side: number): Value;
}

export function imageEncoder<Config>(
  model: VisionModel<Config>,
  weights: Weights,
  options: ModelOptions,
): ImageEncoder {
  const load = once(async () => {
    const files = await weights.files();
    const config = await readModelJson(files, "config.json", model.config);
    const preprocessor = await readModelJson(files, PREPROCESSOR_FILE, Preprocessor);
    const { side, image_mean: mean, image_std: deviation } = preprocessor;
    const describe = (graph: ModelGraph): void =>
      graph.output(
        "image",
        model.describe(graph, pixelInput(graph, { size: side, mean, deviation }), config, side),
      );
    return {
      preprocessor,
      ...(await buildGraph<{ image: Float32Array }>(model.name, files, describe, options)),
    };
  });
  return {
    identity: weights.identity,
    async encodeImage(image) {
      const { preprocessor, run } = await load();
      const { data, width, height } = preprocess(await decodePixels(image), preprocessor);
      return (await run({ pixels: { data, dims: [1, height, width, 3] } })).image;
    },
  };
}
