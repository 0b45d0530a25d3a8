import { resolve } from "node:path";

/** A folder with train.json, validation.json, their images, and recorded runs. */
export const SCIVQA = resolve(process.env.FIGQA_SCIVQA ?? "../shared/scivqa");
