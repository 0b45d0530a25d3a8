import { readFileSync, writeFileSync } from "node:fs";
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
    return { folder, rows, write, read, answers: (name) => parse(read(name), { from_line: 2 }) };
  };
}

/** Two models on one server, under the cascade. */
export function cascadeOn(server, settings = {}) {
  const model = (model) => ({ url: server.url, model, retries: 0, ...settings });
  return { models: { small: model("small"), large: model("large") }, policy: CASCADE };
}
