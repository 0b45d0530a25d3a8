import type { Option } from "@figqa/domain";
import type { Summary } from "@figqa/evaluation";

// All that the page knows. It travels as JSON, so a list never holds undefined.

export interface ShownQuestion {
  id: string;
  text: string;
  options: Option[];
  caption: string;
  gold: string;
  questionType: string;
  figureType: string;
  imageFile: string;
  /** An index into `pictures`. */
  picture: number | undefined;
}

export interface ShownExemplar {
  question: string;
  answer: string;
  picture: number | undefined;
}

export interface ShownStage {
  strategy: string;
  answer: string;
  confidence: number | undefined;
  raw: string | undefined;
  notes: string[];
  /** `exemplar` is an index into `exemplars`. */
  exemplars: { exemplar: number; similarity: number }[];
}

export interface ShownAnswer {
  /** An index into `questions`. */
  question: number;
  /** As it was scored; undefined for a gap. */
  text: string | undefined;
  /** As the run file has it, where that differs. */
  written: string | undefined;
  failure: string | undefined;
  right: boolean;
  abstains: boolean;
  rouge1: number;
  confidence: number | undefined;
  stages: ShownStage[] | undefined;
}

export interface ShownRun {
  name: string;
  caveats: string[];
  summary: Summary;
  tokens: number | undefined;
  gpuHours: number | undefined;
  answers: ShownAnswer[];
}

export interface ReportData {
  gold: string;
  version: string;
  figures: number;
  canonical: boolean;
  /** What the page had to go without. */
  warnings: string[];
  /** The best first. */
  runs: ShownRun[];
  questions: ShownQuestion[];
  exemplars: ShownExemplar[];
  /** As `data:` URLs. */
  pictures: string[];
}
