import { create, type DescMessage, type DescService, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { ChannelOptions, ServiceDefinition } from "nice-grpc";
import type { AnyInit } from "./service.ts";

export const SYSTEMIC_TRAILER = "figqa-systemic";

const MAX_MESSAGE_MIB = 256;

/** grpc-js stops at 4 MiB by default, which is less than one large figure. */
export const CHANNEL_OPTIONS: ChannelOptions = {
  "grpc.max_receive_message_length": MAX_MESSAGE_MIB * 2 ** 20,
  "grpc.enable_channelz": 0,
};

/** A protobuf-es service in the form that nice-grpc takes. */
export function definitionOf(service: DescService): ServiceDefinition {
  const serialise = (schema: DescMessage) => (message: AnyInit) => toBinary(schema, create(schema, message));
  const parse = (schema: DescMessage) => (bytes: Uint8Array) => fromBinary(schema, bytes);
  return Object.fromEntries(
    service.methods.map(({ localName, name, methodKind, input, output }) => [
      localName,
      {
        path: `/${service.typeName}/${name}`,
        requestStream: methodKind === "bidi_streaming",
        responseStream: methodKind === "bidi_streaming",
        requestSerialize: serialise(input),
        requestDeserialize: parse(input),
        responseSerialize: serialise(output),
        responseDeserialize: parse(output),
        options: {},
      },
    ]),
  );
}
