import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadDataset } from "@figqa/dataset";
import { normaliseFigureType } from "@figqa/domain";
import { builtInEmbedders, createEmbedding } from "@figqa/embedding";
import { describeWith, figqa, modelCache, oracleExemplars, outside, scratchFolders } from "@figqa/harness";
import { loadImage } from "@figqa/images";
import { createRetrieval } from "@figqa/retrieval";
import { createTelemetry, EmbeddingService, jsonLog, localClient, RetrievalService } from "@figqa/rpc";
import { parse } from "csv-parse/sync";
import { expect, it, onTestFinished } from "vitest";

const scratch = scratchFolders();
const shared = (...names) => join(outside.scivqa, ...names);

describeWith(["scivqa"], "on SciVQA", () => {
  it("figqa score gives the task's own ROUGE figures", async () => {
    const runs = parse(readFileSync(shared("expected-scores.csv")), { columns: true });
    expect(runs).toHaveLength(8);
    for (const { run, ...expected } of runs) {
      const args = [
        "score",
        shared("runs", `${run}.csv`),
        "--gold",
        shared("validation.json"),
        "--metrics",
        "rouge",
      ];
      const { json } = await figqa(scratch(), args);
      for (const [column, value] of Object.entries(expected)) {
        const [metric, part] = column.split("_");
        expect(Math.abs(json[metric][part] - value)).toBeLessThan(1e-9);
      }
    }
  });

  it("retrieval with real SBERT equals a brute-force search, for the pool's own figures too", async () => {
    const telemetry = createTelemetry(jsonLog("silent"));
    const cacheDir = scratch();
    const service = createEmbedding({
      embedders: builtInEmbedders({ cacheDir: modelCache }),
      cacheDir,
      telemetry,
    });
    onTestFinished(service.close);
    const embedding = localClient(EmbeddingService, service.handlers, telemetry);
    const handlers = createRetrieval({ pool: { path: shared("train.json") }, cacheDir, embedding });
    const retrieval = localClient(RetrievalService, handlers, telemetry);

    async function rowsOf(split) {
      const { items } = await loadDataset(shared(`${split}.json`));
      const { vectors } = await embedding.embed({
        embedder: "sbert",
        inputs: items.map(({ question }) => question),
      });
      const rows = [];
      for (const [index, { id, question, figureId, imageFile, label }] of items.entries()) {
        const { hash: imageHash } = await loadImage(shared(`images_${split}`, imageFile));
        const figureType = normaliseFigureType(question.figureType);
        const answerable = label !== "unanswerable";
        rows.push({
          id,
          text: question.text,
          figureId,
          imageHash,
          figureType,
          answerable,
          vector: vectors[index].values,
        });
      }
      return rows;
    }
    const pool = await rowsOf("train");
    const queries = [...(await rowsOf("validation")), ...pool.slice(0, 280)].map((row, index) => ({
      ...row,
      shots: 1 + (index % 2),
      figureType: index % 4 < 2 ? row.figureType : undefined,
    }));

    const { results } = await retrieval.search({ embedder: "sbert", queries });
    expect(results.map(({ exemplars, fellBack }) => [exemplars.map(({ id }) => id), fellBack])).toEqual(
      queries
        .map((query) => oracleExemplars(pool, query))
        .map(({ rows, fellBack }) => [rows.map((row) => pool[row].id), fellBack]),
    );
  });
});
