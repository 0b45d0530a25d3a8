import { create, type DescFile, type DescService, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import type { Server } from "nice-grpc";
import { ServerReflection, ServerReflectionService } from "nice-grpc-server-reflection";

function withImports(file: DescFile): DescFile[] {
  return [...file.dependencies.flatMap(withImports), file];
}

export function addReflection(server: Server, services: DescService[]): void {
  const files = new Set(services.flatMap((service) => withImports(service.file)));
  const descriptors = create(FileDescriptorSetSchema, { file: [...files].map((file) => file.proto) });
  const reflection = ServerReflection(
    toBinary(FileDescriptorSetSchema, descriptors),
    services.map((service) => service.typeName),
  );
  server.add(ServerReflectionService, reflection);

  // Python's client and Postman ask under the older name; the messages are the same.
  const method = ServerReflectionService.serverReflectionInfo;
  const alpha = { serverReflectionInfo: { ...method, path: method.path.replace(".v1.", ".v1alpha.") } };
  server.add(alpha as typeof ServerReflectionService, reflection);
}
