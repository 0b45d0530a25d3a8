/** Runs `load` for the first caller and shares the result. A failure is not kept, so it is tried again. */
export function once<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let loading: Promise<Value> | undefined;
  return () => {
    loading ??= load().catch((caught: unknown) => {
      loading = undefined;
      throw caught;
    });
    return loading;
  };
}
