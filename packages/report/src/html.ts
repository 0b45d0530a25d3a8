import { createHash } from "node:crypto";
import type { ReportData } from "./data.ts";
import { packed } from "./packing.ts";

// scripts/build.ts bundles page/ for the browser, and puts the result in these.
declare const PAGE_SCRIPT: string;
declare const PAGE_STYLE: string;

/** The whole page. Users' text is in the JSON alone, where no "<" is left to end the element. */
export function htmlOf(data: ReportData): string {
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(PAGE_SCRIPT).digest("base64")}'`,
    // Each plot brings a style element of its own.
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>figqa report</title>
<style>${PAGE_STYLE}</style>
</head>
<body>
<noscript>This report needs JavaScript. It makes no network request.</noscript>
<script type="application/json" id="data">${packed(data).replaceAll("<", "\\u003c")}</script>
<script>${PAGE_SCRIPT}</script>
</body>
</html>
`;
}
