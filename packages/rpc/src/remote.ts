import type { DescService } from "@bufbuild/protobuf";
import { FigqaError } from "@figqa/domain";
import { ClientError, createChannel, createClient, type Metadata, Status } from "nice-grpc";
import { type Address, formatAddress } from "./address.ts";
import { fromFailure } from "./failure.ts";
import { type CallOptions, type Client, wrapMethods } from "./service.ts";
import { CHANNEL_OPTIONS, definitionOf, SYSTEMIC_TRAILER } from "./wire.ts";

export interface Connection<Service extends DescService> {
  client: Client<Service>;
  close(): void;
}

interface Call {
  options: CallOptions & { onTrailer(trailer: Metadata): void };
  faultOf(caught: unknown): FigqaError;
}

/** A client of a service in another process. It connects at the first call. */
export function connect<Service extends DescService>(
  service: Service,
  address: Address,
): Connection<Service> {
  const channel = createChannel(formatAddress(address), undefined, {
    ...CHANNEL_OPTIONS,
    // The default grows to two minutes, during which a service that is back would still look down.
    "grpc.max_reconnect_backoff_ms": 2000,
  });

  function begin({ signal }: CallOptions = {}): Call {
    let systemic: string | undefined;
    const onTrailer = (trailer: Metadata): void => {
      systemic = trailer.get(SYSTEMIC_TRAILER);
    };
    const faultOf = (caught: unknown): FigqaError => {
      if (signal?.aborted) return FigqaError.from(signal.reason);
      if (!(caught instanceof ClientError)) return FigqaError.from(caught);
      const failure = { code: Status[caught.code], message: caught.details };
      if (systemic !== undefined) return fromFailure({ ...failure, systemic: systemic === "true" });
      // With no trailer, the fault is the transport's and not a handler's.
      return fromFailure({ ...failure, systemic: caught.code !== Status.RESOURCE_EXHAUSTED }).about(
        `${service.name} at ${formatAddress(address)}`,
      );
    };
    return { options: { signal, onTrailer }, faultOf };
  }

  const client = wrapMethods(service, createClient(definitionOf(service), channel), {
    unary: (send) => async (request, callOptions) => {
      const { options, faultOf } = begin(callOptions);
      try {
        return await send(request, options);
      } catch (caught) {
        throw faultOf(caught);
      }
    },
    stream: (send) =>
      async function* (requests, callOptions) {
        const { options, faultOf } = begin(callOptions);
        try {
          yield* send(requests, options);
        } catch (caught) {
          throw faultOf(caught);
        }
      },
  });
  return { client, close: () => channel.close() };
}
