export * from "./service.ts";
export { type ModelSettings, modelSettingsSchema } from "./settings.ts";
