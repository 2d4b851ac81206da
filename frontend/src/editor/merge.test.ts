import { describe, expect, it } from "vitest";

import { merge, settle } from "./merge";
import { box, labels } from "./testing";

const [a, b, c] = [box("a"), box("b"), box("c")];

describe("merge", () => {
  it.each([
    ["additions", [a], [a, b], [a, c], [a, b, c]],
    [
      "edits to different boxes",
      [a, b],
      [box("a", 1), b],
      [a, box("b", 2)],
      [box("a", 1), box("b", 2)],
    ],
    ["deletions", [a, b, c], [b, c], [a, c], [c]],
    ["the same edit twice", [a], [box("a", 1)], [box("a", 1)], [box("a", 1)]],
  ])("joins %s", (_, base, mine, theirs, expected) => {
    const merged = merge(labels(...base), labels(...mine), labels(...theirs));
    expect(merged).toEqual({ labels: labels(...expected), clashes: [] });
  });

  it.each([
    ["two moves", box("a", 1), box("a", 2)],
    ["a move and a new class", box("a", 1), box("a", 10, 2)],
    ["my move and their deletion", box("a", 1), undefined],
    ["my deletion and their move", undefined, box("a", 2)],
  ])("finds a clash in %s", (_, mine, theirs) => {
    const merged = merge(
      labels(a),
      mine ? labels(mine) : labels(),
      theirs ? labels(theirs) : labels(),
    );
    expect(merged.clashes).toEqual([{ id: "a", mine, theirs }]);
  });

  it("keeps the read mark of whoever changed it", () => {
    const read = { ...labels(), is_read: true };
    expect(merge(labels(), read, labels()).labels.is_read).toBe(true);
    expect(merge(labels(), labels(), read).labels.is_read).toBe(true);
    expect(merge(labels(), labels(), read, [read]).labels.is_read).toBe(false);
  });

  it("knows my own unanswered save from a teammate's edit", () => {
    const sent = labels(a, b);
    expect(merge(labels(), labels(box("a", 1)), sent, [sent])).toEqual({
      labels: labels(box("a", 1)),
      clashes: [],
    });
  });
});

describe("settle", () => {
  const merged = merge(labels(a), labels(box("a", 1), b), labels(box("a", 2), c));

  it("keeps everybody's other edits with either side", () => {
    expect(settle(merged, "mine").boxes).toEqual([box("a", 1), b, c]);
    expect(settle(merged, "theirs").boxes).toEqual([b, c, box("a", 2)]);
  });

  it("keeps both under different ids", () => {
    const { boxes } = settle(merged, "both");
    expect(boxes.map(({ x }) => x)).toEqual([10, 10, 2, 1]);
    expect(new Set(boxes.map(({ id }) => id)).size).toBe(4);
  });
});
