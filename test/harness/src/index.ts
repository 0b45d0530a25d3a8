export * from "./cli.ts";
export * from "./fake-model.ts";
export * from "./figures.ts";
export * from "./folders.ts";
export * from "./llama-server.ts";
export * from "./needs.ts";
export * from "./oracle.ts";
export * from "./python.ts";
