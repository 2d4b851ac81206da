import { expect, it } from "vitest";

import { differencesBetween, type Save, sittingsOf } from "./difference";
import { box, labels } from "./testing";

function save(number: number, author: string, minute: number, made_by = "editor"): Save {
  const created_at = new Date(minute * 60_000).toISOString();
  return { number, author, made_by, created_at } as Save;
}

it("ends a run of saves at another person, a pause, a review or a restore", () => {
  const saves = [
    save(7, "bo", 64, "restore"),
    save(6, "bo", 63),
    save(5, "bo", 62),
    save(4, "ann", 61),
    save(3, "ann", 60),
    save(2, "ann", 2),
    save(1, "ann", 1),
  ];
  const numbers = sittingsOf(saves, new Set([5])).map((run) => run.map(({ number }) => number));
  expect(numbers).toEqual([[7], [6], [5], [4, 3], [2, 1]]);
});

it("tells added, removed and changed boxes apart", () => {
  const before = labels(box("same"), box("gone"), box("flagged"));
  const after = labels(box("same"), { ...box("flagged"), uncertain: true }, box("new"));
  const found = differencesBetween(before, after).map(({ kind, box }) => `${kind} ${box.id}`);
  expect(found).toEqual(["Removed gone", "Changed flagged", "Added new"]);
});
