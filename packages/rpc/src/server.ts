import type { DescService } from "@bufbuild/protobuf";
import { FigqaError } from "@figqa/domain";
import {
  type CallContext,
  createServer,
  ServerError,
  type ServerMiddlewareCall,
  type ServiceDefinition,
  type ServiceImplementation,
  Status,
} from "nice-grpc";
import { HealthDefinition, HealthServiceImpl, HealthState } from "nice-grpc-server-health";
import { type Address, formatAddress } from "./address.ts";
import { toFailure } from "./failure.ts";
import { Health } from "./gen/grpc/health/v1/health_pb.ts";
import { addReflection } from "./reflection.ts";
import type { Client } from "./service.ts";
import { CHANNEL_OPTIONS, definitionOf, SYSTEMIC_TRAILER } from "./wire.ts";

/** A service with its in-process client, to which the server passes each call. */
export interface Served {
  service: DescService;
  client: Client<DescService>;
}

export interface GrpcServer {
  address: Address;
  /** Takes no new calls, and gives those under way `graceMs` to finish. */
  stop(graceMs: number): Promise<void>;
}

async function* toStatus<Request, Response>(
  call: ServerMiddlewareCall<Request, Response>,
  context: CallContext,
): AsyncGenerator<Response, Awaited<Response> | undefined, undefined> {
  try {
    return (yield* call.next(call.request, context)) ?? undefined;
  } catch (caught) {
    const { message, systemic } = toFailure(caught);
    context.trailer.set(SYSTEMIC_TRAILER, String(systemic));
    throw new ServerError(Status[FigqaError.from(caught).code], message);
  }
}

/** Serves over gRPC, with health and reflection. */
export async function serveGrpc(served: Served[], address: Address): Promise<GrpcServer> {
  const server = createServer(CHANNEL_OPTIONS);
  const health = HealthState();
  // A health watch never ends by itself, and would hold up every stop.
  const stopping = new AbortController();
  const { check, watch } = HealthServiceImpl(health);
  server.add(HealthDefinition, {
    check,
    async *watch(request, context) {
      try {
        yield* watch(request, { ...context, signal: AbortSignal.any([context.signal, stopping.signal]) });
      } catch (caught) {
        throw stopping.signal.aborted
          ? new ServerError(Status.UNAVAILABLE, "The server is stopping.")
          : caught;
      }
    },
  });
  for (const { service, client } of served) {
    const implementation: object = client;
    server
      .with(toStatus)
      .add(definitionOf(service), implementation as ServiceImplementation<ServiceDefinition>);
    health.setStatus("healthy", service.typeName);
  }
  addReflection(server, [...served.map(({ service }) => service), Health]);

  const port = await server.listen(formatAddress(address)).catch((caught: unknown) => {
    throw FigqaError.from(caught, "FAILED_PRECONDITION").about(`Cannot listen on ${formatAddress(address)}`);
  });
  return {
    address: { host: address.host, port },
    async stop(graceMs) {
      for (const name of ["", ...served.map(({ service }) => service.typeName)]) {
        health.setStatus("unhealthy", name);
      }
      setImmediate(() => stopping.abort());
      const deadline = setTimeout(() => server.forceShutdown(), graceMs);
      await server.shutdown();
      clearTimeout(deadline);
    },
  };
}
