import { FAMILIES, type Family } from "@figqa/domain";
import type { ModelSettings } from "./settings.ts";

export interface Limits {
  maxShots: number;
  maxImages: number;
  contextTokens: number;
}

export interface Profile extends Limits {
  family: Family | undefined;
}

const LIMITS: Record<Family | "other", Limits> = {
  internvl: { maxShots: 1, maxImages: 2, contextTokens: 32_768 },
  pixtral: { maxShots: 2, maxImages: 3, contextTokens: 131_072 },
  other: { maxShots: 2, maxImages: 3, contextTokens: Number.POSITIVE_INFINITY },
};

/** The profile that is named, or that the model's id or name gives away, under the settings' own limits. */
export function profileOf(name: string, id: string, settings: ModelSettings): Profile {
  const named = settings.profile ?? FAMILIES.find((known) => id.toLowerCase().includes(known)) ?? name;
  const family = FAMILIES.find((known) => known === named);
  const limits = LIMITS[family ?? "other"];
  const maxShots = settings.maxShots ?? limits.maxShots;
  return {
    family,
    maxShots,
    maxImages: settings.maxImages ?? Math.max(maxShots + 1, limits.maxImages),
    contextTokens: settings.contextTokens ?? limits.contextTokens,
  };
}
