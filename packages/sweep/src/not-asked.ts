import { FigqaError } from "@figqa/domain";

export const NOT_ASKED = new FigqaError("CANCELLED", "The work stopped before this was answered.");
