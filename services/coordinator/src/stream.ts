import { setMaxListeners } from "node:events";
import { FigqaError } from "@figqa/domain";
import { pushable } from "it-pushable";
import pMap from "p-map";

/** Enough to keep a model's slots full, and a bound on the images that one stream can make us hold. */
const WINDOW = 256;

/** Works on a stream's members side by side, and gives each result as it is ready. */
export async function* inParallel<Request, Response>(
  requests: AsyncIterable<Request>,
  signal: AbortSignal,
  handle: (request: Request, signal: AbortSignal) => Promise<Response>,
): AsyncIterable<Response> {
  const ended = new AbortController();
  setMaxListeners(0, ended.signal);
  const responses = pushable<Response>({ objectMode: true });
  const end = (): void => ended.abort();
  signal.addEventListener("abort", end);

  const work = async (request: Request): Promise<void> => {
    const response = await handle(request, ended.signal);
    ended.signal.throwIfAborted();
    responses.push(response);
    // A caller that does not read is given no more work.
    await responses.onEmpty();
  };
  try {
    signal.throwIfAborted();
    pMap(requests, work, { concurrency: WINDOW, signal: ended.signal }).then(
      () => responses.end(),
      (caught: unknown) => responses.end(FigqaError.from(caught)),
    );
    yield* responses;
  } finally {
    signal.removeEventListener("abort", end);
    end();
  }
}
