import { badSetUp, FigqaError } from "@figqa/domain";
import { z } from "zod";
import { type Report, Silence } from "../backend.ts";
import type { Server } from "./server.ts";

const TIMEOUT_MS = 10_000;

/** These tell weights apart. `created` and the like change with every request. */
const listedSchema = z.object({
  id: z.string(),
  owned_by: z.unknown().optional(),
  root: z.unknown().optional(),
  parent: z.unknown().optional(),
  max_model_len: z.unknown().optional(),
  meta: z.unknown().optional(),
});
type Listed = z.output<typeof listedSchema>;

export async function listModels(server: Server): Promise<Listed[]> {
  const list = z
    .object({ data: z.array(listedSchema) })
    .safeParse(await server.send("/models", { timeoutMs: TIMEOUT_MS }));
  if (!list.success) throw badSetUp("Its /models is not a list of models. Check `url`.");
  return list.data.data;
}

function namesOf(list: Listed[]): string {
  return (
    list
      .slice(0, 10)
      .map(({ id }) => id)
      .join(", ") || "none"
  );
}

function reportOf(list: Listed[], model: string | undefined): Report {
  // llama-server answers to any name with the one model that it has.
  const listed = list.find(({ id }) => id === model) ?? (list.length === 1 ? list[0] : undefined);
  const id = model ?? listed?.id;
  if (id === undefined)
    throw badSetUp(`Say which model to ask, with --model or \`model\`. The server has ${namesOf(list)}.`);
  return { id, served: listed ? JSON.stringify({ ...listed, owned_by: undefined }) : "" };
}

/** What the replicas that answer agree on. */
export async function reportOver(
  servers: Server[],
  model: string | undefined,
  list: (server: Server) => Promise<Listed[]>,
): Promise<Report> {
  const lists = await Promise.allSettled(servers.map(list));
  const [first, ...others] = lists.flatMap((some) =>
    some.status === "fulfilled" ? [reportOf(some.value, model)] : [],
  );
  if (first === undefined)
    throw new Silence(FigqaError.from(lists.find((some) => some.status === "rejected")?.reason));
  const odd = others.find(({ served }) => served !== first.served);
  if (odd) throw badSetUp(`Its replicas serve different models: ${first.served} and ${odd.served}.`);
  return first;
}

/** Fails unless the server takes the key and lists the model. */
export async function checkServer(server: Server, model: string | undefined): Promise<string> {
  try {
    const list = await listModels(server);
    // llama-server lists its models for anyone, and so would let a wrong key pass.
    if (list[0]?.owned_by === "llamacpp") await server.send("/../props", { timeoutMs: TIMEOUT_MS });
    const { id } = reportOf(list, model);
    if (!list.some((listed) => listed.id === id))
      throw badSetUp(`It does not list "${id}". It has ${namesOf(list)}.`);
    return `${id} at ${server.name}`;
  } catch (caught) {
    throw FigqaError.from(caught).about(server.name);
  }
}
