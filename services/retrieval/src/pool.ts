import { resolve } from "node:path";
import { checkSolved, findImageFolder, type Item, isUnanswerable, loadDataset } from "@figqa/dataset";
import { FigqaError, hashOf, type NormalImage, normaliseFigureType } from "@figqa/domain";
import { loadImage } from "@figqa/images";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";

export interface PoolSource {
  path: string;
  images: string | undefined;
}

export interface PoolRow {
  item: Item;
  answer: string;
  answerable: boolean;
  figureType: string;
  imagePath: string;
}

/** The solved examples. Their images are read only when one is chosen. */
export interface Pool {
  rows: PoolRow[];
  hash: string;
  image(row: PoolRow): Promise<NormalImage>;
}

const IMAGE_CACHE_BYTES = 192 * 2 ** 20;

async function readRows({ path, images }: PoolSource): Promise<PoolRow[]> {
  const dataset = await loadDataset(path);
  checkSolved(dataset);
  const folder = findImageFolder(dataset, images);
  return dataset.items.map((item) => ({
    item,
    answer: item.answer ?? "",
    answerable: !isUnanswerable(item),
    figureType: normaliseFigureType(item.question.figureType),
    imagePath: resolve(folder, item.imageFile),
  }));
}

/** A fault in the pool is the set-up's, not that of whoever asks. */
export function poolFault(caught: unknown, systemic: boolean): FigqaError {
  const message = `The exemplar pool: ${FigqaError.from(caught).message}`;
  return new FigqaError("FAILED_PRECONDITION", message, { cause: caught, systemic });
}

export async function loadPool(source: PoolSource): Promise<Pool> {
  const rows = await readRows(source).catch((caught: unknown) => {
    throw poolFault(caught, true);
  });
  const limit = pLimit(8);
  const images = new LRUCache<string, NormalImage>({
    maxSize: IMAGE_CACHE_BYTES,
    sizeCalculation: (image) => image.png.length,
    fetchMethod: (path) => limit(loadImage, path),
    ignoreFetchAbort: true,
  });
  return {
    rows,
    hash: hashOf(
      rows.map(({ item, answer, answerable }) => [
        item.id,
        item.figureId,
        item.imageFile,
        item.question,
        answer,
        answerable,
      ]),
    ),
    image: (row) =>
      images.forceFetch(row.imagePath).catch((caught: unknown) => {
        throw poolFault(caught, false);
      }),
  };
}
