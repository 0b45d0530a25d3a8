import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";

export const ABSTAINS = "It is not possible to answer this question based only on the provided data.";

/** A plain PNG whose pixels differ for each seed. */
export function figure(seed, width = 32, height = 24) {
  const background = { r: seed % 256, g: (seed >> 8) % 256, b: (seed * 37) % 256 };
  return sharp({ create: { width, height, channels: 3, background } })
    .png()
    .toBuffer();
}

/** A binary, a choice, an open and an unanswerable question about one figure. */
export function questionsOn(name, seed) {
  const common = {
    image_file: `${name}.png`,
    figure_id: name,
    caption: `Results of ${name}.`,
    figure_type: seed % 3 === 0 ? "bar chart" : "Line Chart",
    figs_numb: "1",
    answer_options: [],
  };
  return [
    { question: `Is the loss above ${seed}?`, answer: "Yes", qa_pair_type: "binary" },
    {
      question: `Which colour peaks at step ${seed}?`,
      answer_options: [{ A: "red" }, { B: "blue" }, { C: "green" }],
      answer: "A,C",
      qa_pair_type: "choice",
    },
    { question: `What is the accuracy at epoch ${seed}?`, answer: "007", qa_pair_type: "open" },
    { question: `Who ran experiment ${seed}?`, answer: ABSTAINS, qa_pair_type: "unanswerable" },
  ].map((row, index) => ({ instance_id: `${name}-${index}`, ...common, ...row }));
}

/** Writes NAME.json and images_NAME/ with four questions on each figure. */
export async function writeDataset(folder, name, figures, firstSeed = 1) {
  mkdirSync(join(folder, `images_${name}`), { recursive: true });
  const rows = [];
  for (let seed = firstSeed; seed < firstSeed + figures; seed++) {
    writeFileSync(join(folder, `images_${name}`, `${name}${seed}.png`), await figure(seed));
    rows.push(...questionsOn(`${name}${seed}`, seed));
  }
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(rows));
  return rows;
}
