import type { DescMessage, MessageShape, MessageValidType } from "@bufbuild/protobuf";
import { createValidator } from "@bufbuild/protovalidate";
import { badInput } from "@figqa/domain";

const validator = createValidator();

/** Holds a message to the rules that the contract gives it. */
export function validated<Schema extends DescMessage>(
  schema: Schema,
  message: MessageShape<Schema>,
): MessageValidType<Schema> {
  const result = validator.validate(schema, message);
  if (result.kind === "error") throw result.error;
  if (result.kind === "invalid") throw badInput(result.violations.join("; "));
  return result.message;
}
