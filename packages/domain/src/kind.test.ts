import { expect, it } from "vitest";
import { kindOf } from "./kind.ts";

it.each([
  ["Is the loss falling?", "binary"],
  ["In plot (a), is the loss falling?", "binary"],
  ["in plot (b) is the loss falling", "binary"],
  ["When k is 5, does recall drop?", "binary"],
  ["In the left plot, which shows loss, does any curve rise?", "binary"],
  ["Look at the legend. Are there three models?", "binary"],
  ["Doesn't the curve flatten?", "binary"],
  ["True or false: the red bar is the tallest.", "binary"],
  ["Is recall greater than or equal to 0.5?", "binary"],
  ["Does either the red or the blue line reach 1?", "binary"],
  ["Is 'pass or fail' a label?", "binary"],
  ["Is the red or the blue line higher?", "open"],
  ["Are there more circles or squares?", "open"],
  ["Which model, at epoch 3, is best?", "open"],
  ["Does the loss fall, and by how much?", "open"],
  ["Can you tell me the peak value?", "open"],
  ["Isolated nodes have what colour?", "open"],
  ["What does 'Is it raining?' map to?", "open"],
  ["", "open"],
])("%j is %s", (text, kind) => {
  expect(kindOf({ text, options: [] })).toBe(kind);
});

it("takes any question with options for a choice", () => {
  expect(kindOf({ text: "Is the loss falling?", options: [{ label: "A", text: "Yes" }] })).toBe("choice");
});
