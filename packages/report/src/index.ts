export type { ReportData } from "./data.ts";
export * from "./html.ts";
export * from "./report.ts";
