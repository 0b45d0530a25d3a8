import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolders } from "@figqa/harness";
import { expect, it } from "vitest";
import { loadDataset } from "./dataset.ts";
import { findImageFolder } from "./image-folder.ts";

const scratch = scratchFolders();

function load(content, name = "set.json", folder = scratch()) {
  writeFileSync(join(folder, name), Array.isArray(content) ? JSON.stringify(content) : content);
  return loadDataset(join(folder, name));
}

it("reads JSON and JSON Lines alike, with a byte-order mark and CRLF, and keeps a number's spelling", async () => {
  const rows = [
    '{"instance_id": 12345678901234567890, "question": "Why \\"1\\" \\\\", "answer": 5.0}',
    '{"question": "How?", "answer": "None"}',
  ];
  const { items } = await load(`\uFEFF[${rows.join(",\r\n")}]`);
  expect(items.map(({ id, answer }) => [id, answer])).toEqual([
    ["12345678901234567890", "5.0"],
    ["2", "None"],
  ]);
  expect((await load(`\uFEFF${rows.join("\r\n\r\n")}\r\n`, "set.jsonl")).items).toEqual(items);
});

it.each([
  [[{ A: "red" }, { B: "7" }]],
  [["red", 7]],
  [{ A: "red", B: "7" }],
  [
    [
      { A: "red", B: null },
      { A: null, B: "7" },
    ],
  ],
])("reads the options %j", async (answer_options) => {
  const { items } = await load([{ question: "Which?", answer_options }]);
  expect(items[0].question.options).toEqual([
    { label: "A", text: "red" },
    { label: "B", text: "7" },
  ]);
});

it("reports every bad row at once", async () => {
  const rows = [
    { instance_id: "a", question: "?" },
    {},
    { question: "?", figs_numb: "two" },
    { instance_id: "a", question: "?" },
  ];
  await expect(load(rows)).rejects.toThrow(
    /row 2: question.*row 3: figs_numb.*row 4: instance_id "a" is also in row 1/s,
  );
});

it.each([
  ["[]", "has no questions"],
  ['{"question": "?"}', "not a list"],
  ["question,answer\n", "not valid JSON"],
  [Buffer.from("\uFEFF[]", "utf16le"), "not UTF-8"],
])("says why it cannot read %j", (content, message) => expect(load(content)).rejects.toThrow(message));

it.each(["images_validation", "images", "."])("finds images in %s", async (name) => {
  const folder = scratch();
  mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, name, "a.png"), "");
  const dataset = await load([{ question: "?", image_file: "a.png" }], "validation_2025-03-27.json", folder);
  expect(findImageFolder(dataset, undefined)).toBe(join(folder, name));
});

it("lists images that are missing or outside the folder", async () => {
  const folder = scratch();
  const files = ["b.png", "../set.json", join(folder, "set.json"), undefined];
  const dataset = await load(
    files.map((image_file) => ({ question: "?", image_file })),
    "set.json",
    folder,
  );
  expect(() => findImageFolder(dataset, join(folder, "images"))).toThrow(
    /row 1: "b.png" is missing.*row 2: .* outside.*row 3: .* outside.*row 4: no image_file/s,
  );
});
