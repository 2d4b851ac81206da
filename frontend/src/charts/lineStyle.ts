import { classColour } from "../ui/classColour";

const DASHES = [[], [8, 4], [2, 3], [10, 3, 2, 3], [4, 7]];

export interface LineStyle {
  colour: string;
  dash: number[];
}

/** Lines differ in both colour and dash, so they can be told apart without colour. */
export function lineStyle(index: number): LineStyle {
  return { colour: classColour(index), dash: DASHES[index % DASHES.length] ?? [] };
}
