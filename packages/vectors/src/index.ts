export * from "./vector-cache.ts";
