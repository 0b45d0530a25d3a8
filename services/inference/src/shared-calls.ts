interface Flight<Result> {
  result: Promise<Result>;
  controller: AbortController;
  waiting: number;
}

export type Share<Result> = (
  key: string,
  signal: AbortSignal,
  start: (signal: AbortSignal) => Promise<Result>,
) => Promise<{ result: Result; joined: boolean }>;

/** Calls with one key in flight become one, which is cancelled only when all its callers have gone. */
export function sharedCalls<Result>(): Share<Result> {
  const flights = new Map<string, Flight<Result>>();

  function takeOff(key: string, start: (signal: AbortSignal) => Promise<Result>): Flight<Result> {
    const controller = new AbortController();
    const flight = { result: start(controller.signal), controller, waiting: 0 };
    const land = (): unknown => flights.get(key) === flight && flights.delete(key);
    flights.set(key, flight);
    flight.result.then(land, land);
    return flight;
  }

  return (key, signal, start) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const flight = flights.get(key) ?? takeOff(key, start);
      const joined = flight.waiting++ > 0;
      const leave = (): void => {
        reject(signal.reason);
        if (--flight.waiting > 0) return;
        flights.delete(key);
        flight.controller.abort(signal.reason);
      };
      signal.addEventListener("abort", leave);
      flight.result
        .then((result) => resolve({ result, joined }), reject)
        .finally(() => signal.removeEventListener("abort", leave));
    });
}
