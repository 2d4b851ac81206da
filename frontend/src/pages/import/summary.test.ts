import { describe, expect, it } from "vitest";

import type { Import, Job } from "../../api/types";
import { summarise } from "./summary";

const NONE: Import["counts"] = {
  ...{ stored: 0, duplicate: 0, refused: 0, skipped: 0, unchanged: 0, labelled: 0 },
  ...{ updated: 0, undone: 0, adjusted: 0, clashes: 0, problems: 0 },
};

function ended(counts: Partial<Import["counts"]>) {
  const item = { stage: "done", found: null, counts: { ...NONE, ...counts } } as Import;
  return summarise(item, { state: "succeeded", kind: "import" } as Job);
}

describe("summarise", () => {
  it.each([
    [{ updated: 2 }, "good", "Details of 2 films changed."],
    [{ stored: 1, skipped: 3, unchanged: 3 }, "good", "1 film added."],
    [{ stored: 1, skipped: 1 }, "info", "1 film added. 1 file or field not used."],
    [{ skipped: 2, unchanged: 2 }, "warning", "Nothing was added or changed."],
    [{ stored: 1, problems: 1 }, "warning", "1 film added. 1 problem to look at."],
  ])("says of %o", (counts, tone, text) => {
    expect(ended(counts)).toEqual({ tone, text });
  });
});
