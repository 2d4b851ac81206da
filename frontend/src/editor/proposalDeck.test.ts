import { expect, it } from "vitest";

import { Observable } from "../ui/observable";
import { Dismissals } from "./dismissals";
import { Editor } from "./editor";
import { ProposalDeck } from "./proposalDeck";
import { box, labels } from "./testing";

function open() {
  const current = new Observable(labels());
  const dismissals = new Dismissals();
  const store = {
    labels: current,
    edit: current.set,
    dismissals,
    dismiss: (ids: readonly string[], is: boolean) => dismissals.add(ids.map((id) => [id, is])),
  };
  const editor = new Editor(store, { width: 500, height: 100 }, new Observable<number | null>(1));
  const deck = new ProposalDeck(editor, () => {}, store);
  const proposed = {
    class_id: 1,
    score: 1,
    label_id: null,
    proposer: null,
    is_speck: false,
    looks_like: null,
    dismissed: false,
    rejected: false,
  };
  deck.proposals.set(["a", "b", "c"].map((id) => ({ ...box(id), ...proposed })));
  deck.step(1);
  const state = () =>
    [editor.boxes, deck.dismissed, deck.open].map((list) => list.map(({ id }) => id).join(""));
  return { editor, deck, state };
}

it("leaves specks out, even of accepting all, until they are asked for", () => {
  const { deck, state } = open();
  deck.proposals.set(deck.proposals.get().map((each) => ({ ...each, is_speck: each.id === "b" })));
  deck.accept(deck.shown);
  expect([state(), deck.shown, deck.specks.length]).toEqual([["ac", "", "b"], [], 1]);
  deck.showsSpecks.set(true);
  expect(deck.shown).toEqual(deck.specks);
});

it("undoes and redoes accepts and dismissals in the order that they were made", () => {
  const { editor, deck, state } = open();
  deck.decide(true);
  deck.decide(false);
  expect(state()).toEqual(["a", "b", "c"]);
  editor.undo();
  expect([state(), deck.current?.id]).toEqual([["a", "", "bc"], "b"]);
  editor.undo();
  expect(state()).toEqual(["", "", "abc"]);
  editor.redo();
  editor.redo();
  expect(state()).toEqual(["a", "b", "c"]);
});

it("brings back the last dismissal that undo has not, and can undo that too", () => {
  const { editor, deck, state } = open();
  deck.decide(false);
  deck.decide(false);
  editor.undo();
  deck.bringBack();
  expect(state()).toEqual(["", "", "abc"]);
  editor.undo();
  expect(state()).toEqual(["", "a", "bc"]);
});
