import { expect, test } from "vitest";

import { formatLength, formatSize } from "./length";

test.each([
  [null, false, "10 × 20 px", "10 px"],
  [0.1, false, "1.00 × 2.00 mm", "1.00 mm"],
  [0.1, true, "1.00 × 2.00 mm at the detector", "1.00 mm at the detector"],
])("sizes at %s mm/px say where they hold", (mm_per_px, scale_at_detector, size, length) => {
  const scale = { mm_per_px, scale_at_detector };
  expect(formatSize({ width: 10, height: 20 }, scale)).toBe(size);
  expect(formatLength(10, scale)).toBe(length);
});
