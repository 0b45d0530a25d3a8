export * from "./folders.ts";
export * from "./needs.ts";
export * from "./python.ts";
