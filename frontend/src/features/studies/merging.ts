import type { Snapshot } from "../../api/types";
import { formatTime } from "../../ui/format";

/** For the name of each merged class, the classes that it takes in. */
export type Merge = Record<string, string[]>;

/** From what each class is to count as. A class with no new name keeps its own. */
export function mergeOf(newNames: Iterable<readonly [string, string]>): Merge {
  const groups = new Map<string, [string, string[]]>();
  for (const [own, typed] of newNames) {
    const name = typed.trim() || own;
    const group = groups.get(name.toLowerCase()) ?? [name, []];
    group[1].push(own);
    groups.set(name.toLowerCase(), group);
  }
  const isUnchanged = ([name, members]: [string, string[]]) =>
    members.length === 1 && members[0]?.toLowerCase() === name.toLowerCase();
  return Object.fromEntries([...groups.values()].filter((group) => !isUnchanged(group)));
}

export function mergedClasses({ classes }: Snapshot) {
  return classes.filter(({ merges }) => merges.length > 0);
}

/** For a list of snapshots, where two may differ in nothing but their classes. */
export function describeSnapshot(snapshot: Snapshot): string {
  const merged = mergedClasses(snapshot).map(({ name }) => name);
  const title = `Snapshot ${snapshot.number} · ${formatTime(snapshot.created_at)}`;
  return merged.length > 0 ? `${title} · merged: ${merged.join(", ")}` : title;
}
