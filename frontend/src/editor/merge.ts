import { boxesById, newId, sameBox, type LabelBox, type Labels } from "./labels";

/** A box that two people changed in different ways. A missing side deleted it. */
export interface Clash {
  id: string;
  mine: LabelBox | undefined;
  theirs: LabelBox | undefined;
}

export type Choice = "mine" | "theirs" | "both";

export interface Merge {
  /** With my side of each clash. */
  labels: Labels;
  clashes: Clash[];
}

/**
 * Lays my edits over the server's labels, box by box.
 *
 * `unconfirmed` holds my saves whose answers never came. Any of them may have arrived, so a box
 * that stands as one of them left it is my own earlier work and not somebody else's edit.
 */
export function merge(
  base: Labels,
  mine: Labels,
  theirs: Labels,
  unconfirmed: readonly Labels[] = [],
): Merge {
  const [baseBoxes, myBoxes, theirBoxes] = [boxesById(base), boxesById(mine), boxesById(theirs)];
  const known = [baseBoxes, ...unconfirmed.map(boxesById)];
  const boxes: LabelBox[] = [];
  const clashes: Clash[] = [];
  for (const id of new Set([...myBoxes.keys(), ...theirBoxes.keys()])) {
    const [myBox, theirBox] = [myBoxes.get(id), theirBoxes.get(id)];
    const theyEdited = !known.some((version) => sameBox(version.get(id), theirBox));
    const iEdited = !sameBox(baseBoxes.get(id), myBox);
    if (theyEdited && iEdited && !sameBox(myBox, theirBox)) {
      clashes.push({ id, mine: myBox, theirs: theirBox });
    }
    const kept = theyEdited && !iEdited ? theirBox : myBox;
    if (kept) boxes.push(kept);
  }
  const theyMarked = [base, ...unconfirmed].every(({ is_read }) => is_read !== theirs.is_read);
  return { labels: { is_read: theyMarked ? theirs.is_read : mine.is_read, boxes }, clashes };
}

export function settle({ labels, clashes }: Merge, choice: Choice): Labels {
  if (choice === "mine") return labels;
  const clashing = new Set(clashes.map((clash) => clash.id));
  const boxes = labels.boxes.filter((box) => !clashing.has(box.id));
  for (const { mine, theirs } of clashes) {
    if (theirs) boxes.push(theirs);
    if (mine && choice === "both") boxes.push(theirs ? { ...mine, id: newId() } : mine);
  }
  return { ...labels, boxes };
}
