/** Starts timing a call. The function that it gives ends it, and gives its seconds. */
export type BusyClock = () => () => number;

/** Shares a server's busy time evenly among the calls in flight, so that their seconds add up to it. */
export function busyClock(nowMs: () => number = () => performance.now()): BusyClock {
  let inFlight = 0;
  let shareMs = 0;
  let lastMs = 0;

  function change(by: number): number {
    const now = nowMs();
    if (inFlight > 0) shareMs += (now - lastMs) / inFlight;
    lastMs = now;
    inFlight += by;
    return shareMs;
  }

  return () => {
    const start = change(1);
    return () => (change(-1) - start) / 1000;
  };
}
