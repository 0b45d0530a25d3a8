export * from "./built-in.ts";
export type { Embedder, Input } from "./embedder.ts";
export * from "./service.ts";
