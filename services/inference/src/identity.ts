import { FigqaError, hashOf } from "@figqa/domain";
import type { Log } from "@figqa/rpc";
import type { Store } from "@figqa/store";
import { type Backend, type Report, Silence } from "./backend.ts";
import type { ModelSettings } from "./settings.ts";

const FRESH_MS = 30_000;

/** A report, with the part of a store key that stands for the model. */
export interface Identity extends Report {
  key: string;
}

export interface Identities {
  /** What the server says; or, while it is down, what it last said. Undefined if it never has. */
  known(): Promise<Identity | undefined>;
  /** The same, but it waits for a server that has never been heard from. */
  required(): Promise<Identity>;
}

/** Keeps track of which weights are behind a model's name. */
export function trackIdentity(
  name: string,
  settings: ModelSettings,
  { backend, store, log }: { backend: Backend; store: () => Promise<Store>; log: Log },
): Identities {
  const { url, model, revision = "" } = settings;
  // The name finds a report when the server has moved. With no `model`, only the URL says which is meant.
  const reportKeys = [hashOf(model, revision, url), ...(model ? [hashOf(model, revision, name)] : [])];
  const identityOf = ({ id, served }: Report): Identity => ({
    id,
    served,
    key: hashOf(id, revision, served, backend.sampling),
  });

  async function remembered(): Promise<Identity | undefined> {
    for (const key of reportKeys) {
      const report = await (await store()).report(key);
      if (report !== undefined) return identityOf(JSON.parse(report) as Report);
    }
    return undefined;
  }

  async function ask(patient: boolean): Promise<Identity> {
    const report = await backend.report(patient);
    const opened = await store();
    const text = JSON.stringify(report);
    for (const key of reportKeys) if ((await opened.report(key)) !== text) await opened.remember(key, text);
    return identityOf(report);
  }

  async function find(patient: boolean): Promise<Identity | undefined> {
    try {
      return await ask(patient);
    } catch (caught) {
      if (!(caught instanceof Silence)) throw caught;
      const last = await remembered();
      if (last)
        log.warn(
          `${name}: ${caught.message} Its stored replies are taken to be of the weights it last served.`,
        );
      // Some hosted models have no list to ask. They are known by their configuration alone.
      const unlisted = caught.code !== "UNAVAILABLE" && model !== undefined;
      if (last || unlisted) return last ?? identityOf({ id: model ?? "", served: "" });
      if (patient) throw caught;
      return undefined;
    }
  }

  let latest:
    | { identity: Promise<Identity | undefined>; patient: boolean; doubts: number; at: number }
    | undefined;
  function refresh(patient: boolean): Promise<Identity | undefined> {
    const identity = find(patient);
    latest = { identity, patient, doubts: backend.doubts, at: Date.now() };
    identity.catch(() => {
      if (latest?.identity === identity) latest = undefined;
    });
    return identity;
  }

  function known(): Promise<Identity | undefined> {
    const current = latest?.doubts === backend.doubts && Date.now() - latest.at < FRESH_MS;
    return current && latest ? latest.identity : refresh(false);
  }

  return {
    known,
    async required() {
      const identity = (await known()) ?? (await (latest?.patient ? latest.identity : refresh(true)));
      if (identity === undefined) throw new FigqaError("INTERNAL", "The server's model is not known.");
      return identity;
    },
  };
}
