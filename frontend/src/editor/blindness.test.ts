import { expect, it } from "vitest";

import { mayShowUnasked } from "./blindness";
import { box, labels } from "./testing";

const READ = { ...labels(box("a")), is_read: true };

it.each([
  ["a read film", { labels: READ }, false, false],
  ["a film that was read as clean", { labels: { is_read: true, boxes: [] } }, false, false],
  ["a read film that was on screen before", { labels: READ, wasShown: true }, false, true],
  ["a film with boxes that may have been read since", { labels: labels(box("a")) }, false, true],
  ["an untouched film", { labels: labels() }, true, true],
  ["the user's own unsaved work", { labels: READ, hasUnsavedEdits: true }, true, true],
])("shows %s from the cache only if that is safe", (_, cached, atOnce, withNoServer) => {
  const film = { hasUnsavedEdits: false, wasShown: false, ...cached };
  const shown = [false, true].map((isServerDown) => mayShowUnasked(film, isServerDown));
  expect(shown).toEqual([atOnce, withNoServer]);
});
