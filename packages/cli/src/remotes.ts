import { type Address, parseAddress } from "@figqa/rpc";

/** The services that run in other processes. */
export interface Remotes {
  embedding?: Address | undefined;
  retrieval?: Address | undefined;
  inference?: Address | undefined;
  /** For models with an inference service of their own. */
  inferenceByModel?: ReadonlyMap<string, Address>;
}

/** Reads `--inference [MODEL=]ADDRESS`, given any number of times. */
export function inferenceRemotes(given: string[] = []): Remotes {
  const routes = given.map((route) => ({
    model: route.slice(0, Math.max(0, route.indexOf("="))),
    address: parseAddress(route.slice(route.indexOf("=") + 1)),
  }));
  const byModel = new Map(routes.map(({ model, address }) => [model, address]));
  return { inference: byModel.get(""), inferenceByModel: byModel };
}
