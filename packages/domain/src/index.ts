export * from "./error.ts";
export * from "./image.ts";
export * from "./message.ts";
export * from "./progress.ts";
export * from "./question.ts";
