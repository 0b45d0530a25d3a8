import { rm } from "node:fs/promises";
import { build } from "esbuild";
import manifest from "../package.json" with { type: "json" };

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: ["packages/cli/src/main.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  platform: "node",
  format: "esm",
  target: "node20.19",
  // The package's own dependencies hold binaries or fonts; all else is bundled.
  external: Object.keys(manifest.dependencies),
  // Bundled CommonJS libraries expect these three.
  banner: {
    js: [
      'import { createRequire as requireFor } from "node:module";',
      "const require = requireFor(import.meta.url);",
      "const { filename: __filename, dirname: __dirname } = import.meta;",
    ].join("\n"),
  },
  logLevel: "warning",
});
