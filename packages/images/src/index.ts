export * from "./load.ts";
export * from "./thumbnail.ts";
