import { at, FigqaError, type NormalImage, type Question, type Retrieval } from "@figqa/domain";
import { type Client, type Exemplar, fromFailure, type RetrievalService } from "@figqa/rpc";
import DataLoader from "dataloader";

/** A question with its figure. */
export interface Asked {
  question: Question;
  image: NormalImage;
  figureId: string;
}

export interface Found {
  exemplars: { exemplar: Exemplar; png: Uint8Array }[];
  fellBack: boolean;
}

export type FindExemplars = (asked: Asked, retrieval: Retrieval, embedder: string) => Promise<Found>;

type Search = { asked: Asked; retrieval: Retrieval };

const MAX_BATCH = 32;

/** Questions that arrive together are searched together. */
export function exemplarFinder(client: Client<typeof RetrievalService>): FindExemplars {
  async function searchAll(embedder: string, searches: readonly Search[]): Promise<(Found | Error)[]> {
    const byImage = searches.filter(({ retrieval }) => retrieval.similarity === "q_img");
    const { results, images } = await client.search({
      embedder,
      queries: searches.map(({ asked, retrieval }) => ({
        text: asked.question.text,
        shots: retrieval.shots,
        figureType: retrieval.sameFigureType ? asked.question.figureType : undefined,
        figureId: asked.figureId,
        imageHash: asked.image.hash,
      })),
      images: Object.fromEntries(byImage.map(({ asked }) => [asked.image.hash, asked.image.png])),
    });
    const withImage = (exemplar: Exemplar): Found["exemplars"][number] => {
      const png = images[exemplar.imageHash];
      if (png === undefined)
        throw new FigqaError("INTERNAL", `Exemplar ${exemplar.id} came without its image.`);
      return { exemplar, png };
    };
    return searches.map((_, index) => {
      const { exemplars, fellBack, failure } = at(results, index);
      return failure ? fromFailure(failure) : { exemplars: exemplars.map(withImage), fellBack };
    });
  }

  const loaders = new Map<string, DataLoader<Search, Found>>();
  return (asked, retrieval, embedder) => {
    const loader =
      loaders.get(embedder) ??
      new DataLoader((searches: readonly Search[]) => searchAll(embedder, searches), {
        cache: false,
        maxBatchSize: MAX_BATCH,
        batchScheduleFn: setImmediate,
      });
    loaders.set(embedder, loader);
    return loader.load({ asked, retrieval });
  };
}
