import { expect, it } from "vitest";

import { describeDismissals, describeSpan } from "./words";

it("gives positions as a welder reads them from a tape", () => {
  expect(describeSpan({ start: 0.8, end: 94.3 }, "mm")).toBe("from 1 to 94 mm");
  expect(describeSpan({ start: 11.7, end: 12.2 }, "mm")).toBe("at 12 mm");
  expect(describeSpan({ start: -3, end: -0.2 }, "px")).toBe("from −3 to 0 px");
});

it("says who dismissed how many", () => {
  expect(describeDismissals([{ by: "kim" }, { by: "lee" }, { by: "kim" }])).toBe(
    "kim dismissed 2 indications, and lee dismissed 1 indication",
  );
});
