export * from "./dataset.ts";
export { refuseIfAny } from "./faults.ts";
export * from "./files.ts";
export * from "./gold.ts";
export * from "./image-folder.ts";
export { figureOf, type Item, questionHash } from "./item.ts";
export * from "./run.ts";
export type { Answers } from "./run-file.ts";
export * from "./sample.ts";
