export * from "./rouge.ts";
export { meanScore, type Score } from "./score.ts";
