import { expect, it } from "vitest";
import { PROFILES } from "./profiles.ts";
import { modelSettingsSchema, profileOf } from "./settings.ts";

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
  const counts = [PROFILES.internvl, PROFILES.pixtral].map((profile) =>
    profile.imageTokens({ width, height }),
  );
  expect(counts).toEqual([internvl, pixtral]);
});

it.each([
  ["big", "OpenGVLab/InternVL3-78B", {}, 1],
  ["internvl", "served-as", {}, 1],
  ["pixtral", "served-as", {}, 2],
  ["internvl", "served-as", { maxShots: 2 }, 2],
  ["big", "served-as", { profile: "internvl" }, 1],
])("knows the shots of %s (%s, %j)", (name, id, settings, maxShots) => {
  expect(profileOf(name, id, modelSettingsSchema.parse(settings))).toMatchObject({
    maxShots,
    maxImages: maxShots + 1,
  });
});
