import { at, FigqaError, type Question, type Retrieval, type Solved } from "@figqa/domain";
import { fromFailure } from "./failure.ts";
import type { Exemplar, RetrievalService } from "./gen/figqa/v1/retrieval_pb.ts";
import type { Client } from "./service.ts";

/** A normalised image, as far as a request needs it. */
export interface HashedPng {
  hash: string;
  png: Uint8Array;
}

export interface Search {
  question: Question;
  image: HashedPng;
  figureId: string;
  retrieval: Retrieval;
}

export interface FoundExemplars {
  exemplars: (Exemplar & Solved<HashedPng>)[];
  fellBack: boolean;
}

/** One batch search, in the domain's terms. A search that fails alone gives its fault in its place. */
export async function findExemplars(
  client: Client<typeof RetrievalService>,
  embedder: string,
  searches: readonly Search[],
): Promise<(FoundExemplars | FigqaError)[]> {
  const byImage = searches.filter(({ retrieval }) => retrieval.similarity === "q_img");
  const { results, images } = await client.search({
    embedder,
    queries: searches.map(({ question, image, figureId, retrieval }) => ({
      text: question.text,
      shots: retrieval.shots,
      figureType: retrieval.sameFigureType ? question.figureType : undefined,
      figureId,
      imageHash: image.hash,
    })),
    images: Object.fromEntries(byImage.map(({ image }) => [image.hash, image.png])),
  });

  function withImage(exemplar: Exemplar): Exemplar & Solved<HashedPng> {
    const { id, question, imageHash: hash } = exemplar;
    const png = images[hash];
    if (!png || !question)
      throw new FigqaError("INTERNAL", `Exemplar ${id} came without its image or question.`);
    return { ...exemplar, question, image: { hash, png } };
  }
  return searches.map((_, index) => {
    const { exemplars, fellBack, failure } = at(results, index);
    return failure ? fromFailure(failure) : { exemplars: exemplars.map(withImage), fellBack };
  });
}
