import type { z } from "zod";
import { badInput } from "./error.ts";

/** Checks what a user wrote against its schema. The error names `subject` and each bad key. */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  subject: string,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join(".")}: ${message}` : message,
  );
  throw badInput(`${subject}: ${faults.join("; ")}`);
}
