import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolders, writeDataset } from "@figqa/harness";
import { parse } from "csv-parse/sync";
import { stringify } from "yaml";

export const CASCADE = {
  method: "cascade",
  first: "small:1s_q_f",
  threshold: 0.9,
  routes: { binary: "large:2s_q_f", choice: "small:1s_q_nf", open: "large:0s" },
};

export const GRID = [
  "small:0s",
  "small:1s_q_f",
  "small:1s_q_nf",
  "large:0s",
  "large:2s_q_f",
  "large:2s_q_nf",
];
export const SWEEP = ["sweep", "asked.json", "--out", "runs", "--strategies", GRID.join()];

/** Call at the top of a test file. Gives a maker of folders with asked.json, pool.json and figqa.yaml. */
export function projects() {
  const scratch = scratchFolders();
  return async (config = {}, figures = 3) => {
    const folder = scratch();
    const write = (name, content) => writeFileSync(join(folder, name), content);
    const read = (name) => readFileSync(join(folder, name), "utf8");
    const rows = await writeDataset(folder, "asked", figures);
    await writeDataset(folder, "pool", 6, 1000);
    write("figqa.yaml", stringify({ exemplars: "pool.json", ...config }));
    const files = (name) =>
      Object.fromEntries(readdirSync(join(folder, name)).map((file) => [file, read(join(name, file))]));
    return { folder, rows, write, read, files, answers: (name) => parse(read(name), { from_line: 2 }) };
  };
}

/** Two models on one server, under the cascade. */
export function cascadeOn(server, settings = {}) {
  const model = (model) => ({ url: server.url, model, retries: 0, ...settings });
  return { models: { small: model("small"), large: model("large") }, policy: CASCADE };
}
