import { ABSTENTION, checked, hashOf, lettered, type Option, type Question } from "@figqa/domain";
import { z } from "zod";

/** One row of a data set. */
export interface Item {
  id: string;
  /** Counted from 1. */
  row: number;
  /** Empty where the data set gives none, as is `figureId`. */
  imageFile: string;
  figureId: string;
  question: Question;
  answer: string | undefined;
  /** `qa_pair_type`. It tells whether the question is answerable, so an asked item's is never read. */
  label: string | undefined;
}

// Numbers arrive as they were spelt, so `5.0` and `007` are text already.
const text = z.string().transform((value) => value.toWellFormed());
const optionalText = text.nullish().transform((value) => value?.trim() ?? "");

const optionMap = z
  .record(z.string(), text.nullable())
  // An export through Parquet gives every option all the labels, the others being null.
  .transform((map): Option[] =>
    Object.entries(map).flatMap(([label, text]) => (text === null ? [] : [{ label, text }])),
  );
const optionList = z
  .array(z.union([text.transform((text): Option[] => [{ label: "", text }]), optionMap]))
  .transform((options) => options.flat());

const rowSchema = z.object({
  instance_id: optionalText,
  image_file: optionalText,
  figure_id: optionalText,
  question: optionalText.refine((value) => value !== "", "missing or empty"),
  answer_options: z
    .union([optionList, optionMap], 'must be a list such as [{"A": "red"}, {"B": "blue"}]')
    .nullish(),
  caption: optionalText,
  figure_type: optionalText,
  figs_numb: optionalText.refine((value) => /^(\d{1,6}(\.0*)?)?$/.test(value), "must be a whole number"),
  answer: text.nullish(),
  qa_pair_type: text.nullish(),
});

export function parseItem(value: unknown, row: number): Item {
  const fields = checked(rowSchema, value, `row ${row}`);
  return {
    id: fields.instance_id || String(row),
    row,
    imageFile: fields.image_file,
    figureId: fields.figure_id,
    question: {
      text: fields.question,
      options: lettered(fields.answer_options ?? []),
      caption: fields.caption,
      figureType: fields.figure_type,
      subfigures: Number(fields.figs_numb),
    },
    answer: fields.answer ?? undefined,
    label: fields.qa_pair_type ?? undefined,
  };
}

/** What a figure's questions have in common. */
export function figureOf(item: Item): string {
  return item.figureId || item.imageFile || item.id;
}

/** Tells whether two data sets ask the same thing under one id. */
export function questionHash({ question }: Item): string {
  const options = question.options.map(({ label, text }) => [label, text]);
  return hashOf(question.text, options).slice(0, 16);
}

/** For a pool's items and for scores. Nothing that a model sees, or that chooses an answer, may ask this. */
export function isUnanswerable({ label, answer }: Item): boolean {
  return label === "unanswerable" || answer?.trim() === ABSTENTION;
}
