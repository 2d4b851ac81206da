import { afterEach, beforeEach, expect, it, vi } from "vitest";

import { DraftShelf, type Subject, subjectsWithDrafts } from "./drafts";
import type { Labels, Revision } from "./labels";
import { type Answer, LabelStore } from "./labelStore";
import { box, labels, revision } from "./testing";

// Answers are given by hand, to reach orders of events that a real server gives only by chance.
// tests/browser covers the same promises against the real one.

class MemoryStorage implements Storage {
  items = new Map<string, string>();
  isFull = false;
  get length() {
    return this.items.size;
  }
  key = (index: number) => [...this.items.keys()][index] ?? null;
  getItem = (key: string) => this.items.get(key) ?? null;
  removeItem = (key: string) => void this.items.delete(key);
  clear = () => this.items.clear();
  setItem(key: string, value: string) {
    if (this.isFull) throw new DOMException("Full", "QuotaExceededError");
    this.items.set(key, value);
  }
}

const UNREACHABLE: Answer = { kind: "unreachable", message: "" };
const [a, b, c] = [box("a"), box("b"), box("c")];
const FILM: Subject = { filmId: 7, readingId: null };
let storage: MemoryStorage;

function openTab(latest: Revision, owner = "ann", subject = FILM) {
  const requests: {
    base?: number;
    labels?: Labels;
    closing?: boolean;
    ids?: string[];
    isDismissed?: boolean;
  }[] = [];
  const waiting: ((answer: Answer) => void)[] = [];
  const ask = (request: (typeof requests)[number]) => {
    requests.push(request);
    return new Promise<Answer>((resolve) => waiting.push(resolve));
  };
  const store = new LabelStore(
    latest,
    {
      load: () => ask({}),
      save: (base, labels, closing) => ask({ base, labels, closing }),
      dismiss: (batch) => ask(batch).then((answer) => ("revision" in answer ? null : answer)),
    },
    new DraftShelf(storage, owner, subject),
  );
  const answer = async (given: Answer | Revision) => {
    waiting.shift()!("kind" in given ? given : { kind: "revision", revision: given });
    await vi.advanceTimersByTimeAsync(0);
  };
  const edit = async (edited: Labels) => {
    store.edit(edited);
    await vi.advanceTimersByTimeAsync(500);
  };
  return { store, requests, answer, edit };
}

beforeEach(() => {
  storage = new MemoryStorage();
  vi.useFakeTimers();
});
afterEach(() => vi.useRealTimers());

it("has a draft from the edit until the server's answer, and sends a burst as one save", async () => {
  const { store, requests, answer, edit } = openTab(revision(3));
  store.edit(labels(a));
  expect(subjectsWithDrafts(storage, "ann")).toEqual([FILM]);
  await edit(labels(a, b));
  expect(requests).toEqual([{ base: 3, labels: labels(a, b), closing: false }]);
  expect([store.state.get().kind, storage.length]).toEqual(["saving", 1]);
  await answer(revision(4, a, b));
  expect([store.state.get().kind, storage.length]).toEqual(["saved", 0]);
});

it("keeps edits made during a save that comes back merged", async () => {
  const { store, requests, answer, edit } = openTab(revision(0));
  await edit(labels(a));
  await edit(labels(box("a", 99), b));
  await answer(revision(2, a, c));
  expect(store.labels.get()).toEqual(labels(box("a", 99), b, c));
  expect(requests.at(-1)).toMatchObject({ base: 2, labels: labels(box("a", 99), b, c) });
});

it("saves an undo made during a save", async () => {
  const { requests, answer, edit } = openTab(revision(0));
  await edit(labels(a));
  await edit(labels());
  await answer(revision(1, a));
  expect(requests.at(-1)).toMatchObject({ base: 1, labels: labels() });
});

it("retries until the server is back, and does not clash with a save that got through", async () => {
  const { store, requests, answer, edit } = openTab(revision(0));
  await edit(labels(a));
  await answer(UNREACHABLE);
  await edit(labels(box("a", 99)));
  for (let attempt = 0; attempt < 20; attempt++) {
    await answer(UNREACHABLE);
    expect(store.state.get().kind).toBe("unreachable");
    await vi.advanceTimersByTimeAsync(8000);
  }
  await answer(revision(1, a));
  expect(requests.at(-1)).toMatchObject({ base: 1, labels: labels(box("a", 99)) });
});

it("sends a last save as the page closes, and recovers the draft if that is lost", async () => {
  const closed = openTab(revision(0));
  closed.store.edit(labels(a));
  closed.store.flush();
  expect(closed.requests).toEqual([{ base: 0, labels: labels(a), closing: true }]);

  const { store, requests, answer } = openTab(revision(1, b));
  await answer(revision(1, b));
  expect(requests.at(-1)).toMatchObject({ base: 1, labels: labels(a, b) });
  await answer(revision(2, a, b));
  expect([store.state.get().kind, storage.length]).toEqual(["saved", 0]);
});

it("recovers the drafts of two tabs, and of no other user", async () => {
  const tabs = [openTab(revision(0)), openTab(revision(0)), openTab(revision(0), "bo")];
  [a, b, c].forEach((drawn, index) => tabs[index]!.store.edit(labels(drawn)));

  const { requests, answer } = openTab(revision(0));
  await answer(revision(0));
  await answer(revision(1, a));
  await answer(revision(1, a));
  expect(requests.at(-1)).toMatchObject({ base: 1, labels: labels(b, a) });
  await answer(revision(2, a, b));
  expect([subjectsWithDrafts(storage, "ann"), subjectsWithDrafts(storage, "bo")]).toEqual([
    [],
    [FILM],
  ]);
});

it("holds a clash, also over a reload, until it is settled", async () => {
  const theirs = revision(2, box("a", 2));
  const first = openTab(revision(1, a));
  await first.edit(labels(box("a", 1)));
  await first.answer({ kind: "outdated", revision: theirs });
  await first.edit(labels(box("a", 1), b));
  first.store.flush();
  expect([first.store.state.get().kind, first.requests.length]).toEqual(["clash", 1]);

  const { store, requests, answer } = openTab(theirs);
  await answer(theirs);
  expect(store.state.get()).toMatchObject({ kind: "clash", clashes: [{ id: "a" }] });
  store.settleClash("theirs");
  expect(requests.at(-1)).toMatchObject({ base: 2, labels: labels(b, box("a", 2)) });
});

it("keeps refused edits, without retrying, until they are discarded", async () => {
  const { store, requests, answer, edit } = openTab(revision(1, a));
  await edit(labels(a, b));
  await answer({ kind: "refused", message: "No such class." });
  await vi.advanceTimersByTimeAsync(60_000);
  expect([store.state.get().kind, requests.length, storage.length]).toEqual(["refused", 1, 1]);
  store.discardEdits();
  expect([store.labels.get().boxes, storage.length]).toEqual([[a], 0]);
});

it("still saves when the browser's storage is full, and says that there is no draft", async () => {
  storage.isFull = true;
  const { store, answer, edit } = openTab(revision(0));
  await edit(labels(a));
  expect(store.isDraftKept.get()).toBe(false);
  await answer(revision(1, a));
  expect([store.state.get().kind, store.isDraftKept.get()]).toEqual(["saved", true]);
});

it("opens a film whose draft is damaged", () => {
  openTab(revision(0)).store.edit(labels(a));
  storage.setItem(storage.key(0)!, '{"base": 1');
  expect(openTab(revision(1, b)).store.labels.get().boxes).toEqual([b]);
});

it("keeps a second reading's draft apart from the film's", () => {
  const reading = { filmId: 7, readingId: 3 };
  openTab(revision(0), "ann", reading).store.edit(labels(a));
  expect(subjectsWithDrafts(storage, "ann")).toEqual([reading]);
  expect(openTab(revision(1, b)).store.labels.get().boxes).toEqual([b]);
  expect(openTab(revision(0), "ann", reading).store.labels.get().boxes).toEqual([a]);
});

it("vouches for a revision only if it holds just what was on screen", async () => {
  const { store, answer } = openTab(revision(1));
  store.edit(labels(a));
  const alone = store.savedRevision();
  await answer(revision(2, a));
  expect(await alone).toBe(2);

  store.edit(labels(a, b));
  const merged = expect(store.savedRevision()).rejects.toThrow("changed the labels");
  await answer(revision(4, a, b, c));
  await merged;

  store.edit(labels(a));
  const unsaved = expect(store.savedRevision()).rejects.toThrow("not saved yet");
  await answer(UNREACHABLE);
  await unsaved;
});

it("keeps dismissals while the server is away, also over a reload", async () => {
  const closed = openTab(revision(0));
  closed.store.dismiss(["p1", "p2"], true);
  expect(closed.store.state.get().kind).toBe("saving");
  await vi.advanceTimersByTimeAsync(500);
  await closed.answer(UNREACHABLE);
  expect(closed.store.state.get().kind).toBe("unreachable");

  const { store, requests, answer } = openTab(revision(0));
  expect(store.dismissals.decided.get().get("p1")).toBe(true);
  await answer(revision(0));
  expect(requests.at(-1)).toEqual({ ids: ["p1", "p2"], isDismissed: true });
  await answer(revision(0));
  expect([store.state.get().kind, storage.length]).toEqual(["saved", 0]);
});

it("brings back a proposal whose dismissal is still on its way", async () => {
  const { store, requests, answer } = openTab(revision(0));
  store.dismiss(["p1", "p2"], true);
  await vi.advanceTimersByTimeAsync(500);
  store.dismiss(["p2"], false);
  await answer(revision(0));
  expect(requests.at(-1)).toEqual({ ids: ["p2"], isDismissed: false });
});

it("saves labels although a dismissal is refused, and can give that up alone", async () => {
  const { store, requests, answer, edit } = openTab(revision(0));
  store.dismiss(["p1"], true);
  await edit(labels(a));
  expect(requests).toMatchObject([{ labels: labels(a) }]);
  await answer(revision(1, a));
  await answer({ kind: "refused", message: "Never proposed." });
  store.discardEdits();
  const { dismissals } = store;
  expect([store.labels.get().boxes, dismissals.decided.get().size]).toEqual([[a], 0]);
});
