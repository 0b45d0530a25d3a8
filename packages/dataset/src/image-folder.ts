import { statSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Dataset } from "./dataset.ts";
import { refuseIfAny } from "./faults.ts";

/** `validation.json` and `validation_2025-03-27.json` both have `images_validation/`. */
function foldersBeside(path: string): string[] {
  const stem = basename(path, extname(path));
  const names = new Set([`images_${stem}`, `images_${stem.split("_")[0]}`, "images", "."]);
  return [...names].map((name) => join(dirname(path), name));
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function faultOf(folder: string, file: string): string | undefined {
  if (file === "") return "no image_file";
  const inside = relative(folder, resolve(folder, file));
  if (inside.split(sep)[0] === ".." || isAbsolute(inside)) return `"${file}" is outside the image folder`;
  return isFile(resolve(folder, file)) ? undefined : `"${file}" is missing`;
}

/** The folder that holds every item's image: `given`, or else one beside the data set. */
export function findImageFolder({ path, items }: Dataset, given: string | undefined): string {
  const candidates = given === undefined ? foldersBeside(path) : [given];
  const files = [...new Set(items.map((item) => item.imageFile))];
  const searched = candidates.map((folder) => ({
    folder,
    faults: new Map(files.map((file) => [file, faultOf(folder, file)] as const).filter(([, fault]) => fault)),
  }));
  const { folder, faults } = searched.reduce((best, next) =>
    next.faults.size < best.faults.size ? next : best,
  );

  const where = faults.size === files.length ? candidates.join(", ") : folder;
  refuseIfAny(
    `${path} names images that are not in ${where}`,
    items.flatMap(({ imageFile, row }) =>
      faults.has(imageFile) ? [`row ${row}: ${faults.get(imageFile)}`] : [],
    ),
  );
  return folder;
}
