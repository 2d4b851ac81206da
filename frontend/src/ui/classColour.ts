// Okabe and Ito's colour-blind-safe hues, then two of Paul Tol's; all show on grey film.
const PALETTE = [
  "#e69f00",
  "#56b4e9",
  "#00b386",
  "#f0e442",
  "#cc79a7",
  "#e8661a",
  "#8c8cf0",
  "#bbe8e8",
] as const;

/** The colour of the class with this index. Colours repeat, so always show the name too. */
export function classColour(index: number): string {
  return PALETTE[index % PALETTE.length] ?? PALETTE[0];
}
