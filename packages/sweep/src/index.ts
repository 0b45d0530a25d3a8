export * from "./record.ts";
export * from "./run-policy.ts";
