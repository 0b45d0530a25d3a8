export * from "./embedder.ts";
export * from "./service.ts";
