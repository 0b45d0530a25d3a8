import { expect, it } from "vitest";
import { IMAGE_TOKENS } from "./image-tokens.ts";

// Worked out from vLLM's InternVL processor and from mistral-common.
it.each([
  [64, 48, 3330, 15],
  [448, 448, 258, 812],
  [640, 480, 3330, 1230],
  [800, 600, 3330, 1938],
  [1024, 1024, 2562, 4160],
  [1200, 600, 770, 2080],
  [2000, 1500, 3330, 3120],
  [3000, 200, 3330, 325],
])("counts the tokens of %i x %i", (width, height, internvl, pixtral) => {
  const counts = [IMAGE_TOKENS.internvl, IMAGE_TOKENS.pixtral].map((count) => count({ width, height }));
  expect(counts).toEqual([internvl, pixtral]);
});
