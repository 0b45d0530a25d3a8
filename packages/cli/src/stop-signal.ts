import { FigqaError } from "@figqa/domain";

/** Fires at the first Ctrl-C or SIGTERM. A second one ends the process as usual. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => {
    process.off("SIGINT", stop).off("SIGTERM", stop);
    controller.abort(new FigqaError("CANCELLED", "It was interrupted."));
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return controller.signal;
}
