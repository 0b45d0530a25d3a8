import { join } from "node:path";
import { execa } from "execa";
import { outside, root } from "./needs.ts";

/** Runs a script of test/reference, which reads JSON from standard input and writes JSON. */
export async function reference(script, input) {
  const { stdout } = await execa(outside.python, [join(root, "test/reference", script)], {
    input: JSON.stringify(input),
    maxBuffer: 2 ** 30,
  });
  return JSON.parse(stdout);
}
