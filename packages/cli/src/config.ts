import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readAs } from "@figqa/dataset";
import {
  BUILT_IN_TEMPLATES,
  badInput,
  checked,
  IMAGE_EMBEDDERS,
  type ImageEmbedder,
  MODEL_NAME,
  PROMPT_NAME,
  type Template,
  templateSchema,
} from "@figqa/domain";
import { type ModelSettings, modelSettingsSchema } from "@figqa/inference";
import { EXECUTION_PROVIDERS, type ExecutionProvider } from "@figqa/models";
import type { PoolSource } from "@figqa/retrieval";
import { isPostgres } from "@figqa/store";
import envPaths from "env-paths";
import { parse } from "yaml";
import { z } from "zod";

const DEFAULT_FILE = "figqa.yaml";

const whole = (pattern: RegExp): z.ZodString => z.string().regex(new RegExp(`^${pattern.source}$`));

const fileSchema = z.strictObject({
  exemplars: z.string().optional(),
  exemplarImages: z.string().optional(),
  store: z.string().min(1).optional(),
  cache: z.string().optional(),
  executionProvider: z.enum(EXECUTION_PROVIDERS).optional(),
  models: z.record(whole(MODEL_NAME), modelSettingsSchema).default({}),
  embedder: z.enum(IMAGE_EMBEDDERS).default("clip"),
  policy: z.union([z.string(), z.looseObject({})]).optional(),
  prompts: z
    .record(whole(PROMPT_NAME), templateSchema)
    .refine((prompts) => !Object.keys(prompts).some((name) => BUILT_IN_TEMPLATES.has(name)), {
      error: `give your prompt another name than ${[...BUILT_IN_TEMPLATES.keys()].join(", ")}`,
    })
    .default({}),
  countEndToken: z.boolean().default(false),
});

/** The configuration file, with its defaults filled in and its paths resolved. */
export interface Config {
  /** Undefined where there is no file. */
  file: string | undefined;
  folder: string;
  pool: PoolSource | undefined;
  store: string | undefined;
  cacheDir: string;
  provider: ExecutionProvider | undefined;
  models: Map<string, ModelSettings>;
  embedder: ImageEmbedder;
  /** As written: it is read only by a command that uses it. */
  policy: string | object | undefined;
  templates: Map<string, Template>;
  countEndToken: boolean;
}

export function defaultCacheDir(): string {
  return resolve(process.env.FIGQA_CACHE || envPaths("figqa", { suffix: "" }).cache);
}

export function configOf(content: unknown, file: string | undefined): Config {
  const keys = checked(fileSchema, content ?? {}, file ?? "The configuration");
  const folder = dirname(file ?? DEFAULT_FILE);
  const pathOf = (path: string | undefined): string | undefined => path && resolve(folder, path);
  const pool = pathOf(keys.exemplars);
  // A model with no server may be a folder, which is written as a path.
  const located = ({ model, ...settings }: ModelSettings): ModelSettings => ({
    ...settings,
    model: settings.url === undefined && model?.startsWith(".") ? pathOf(model) : model,
  });
  return {
    file,
    folder,
    pool: pool ? { path: pool, images: pathOf(keys.exemplarImages) } : undefined,
    store: keys.store,
    provider: keys.executionProvider,
    cacheDir: pathOf(keys.cache) ?? defaultCacheDir(),
    models: new Map(Object.entries(keys.models).map(([name, settings]) => [name, located(settings)])),
    embedder: keys.embedder,
    policy: keys.policy,
    templates: new Map([...BUILT_IN_TEMPLATES, ...Object.entries(keys.prompts)]),
    countEndToken: keys.countEndToken,
  };
}

/** The store's file or URL. The variable keeps a password out of files and command lines. */
export function storeOf({ store, folder }: Config, flags: { store?: string }): string {
  const given = flags.store || process.env.FIGQA_STORE;
  const location = given || store || ".figqa/store.db";
  if (isPostgres(location)) return location;
  if (location.includes("://")) throw badInput("The store is a SQLite file's path, or a postgres:// URL.");
  return resolve(given ? "." : folder, location);
}

export function readYaml(path: string): Promise<unknown> {
  return readAs(path, (text) => parse(text, { merge: true }));
}

export async function loadConfig(given: string | undefined): Promise<Config> {
  const file = given ?? [DEFAULT_FILE].find(existsSync);
  return configOf(file && (await readYaml(file)), file);
}
