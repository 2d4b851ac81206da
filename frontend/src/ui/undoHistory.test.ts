import { expect, it } from "vitest";

import { ApiError } from "../api/client";
import { UndoHistory } from "./undoHistory";

const answered = () => new Promise((resolve) => setTimeout(resolve));

/** A number on a server, and a history of setting it. */
function setUp() {
  const history = new UndoHistory();
  const server = { values: [0], failure: null as Error | null };
  const send = async (value: number) => {
    await Promise.resolve();
    if (server.failure) throw server.failure;
    return server.values[server.values.push(value) - 2]!;
  };
  const depths = () => [history.get().undo.length, history.get().redo.length];
  return { history, server, depths, set: (value: number) => history.perform(value, send) };
}

it("undoes steps that are still on their way, in turn", async () => {
  const { history, server, set } = setUp();
  void set(1);
  void set(2);
  history.undo();
  history.undo();
  history.redo();
  await answered();
  expect(server.values).toEqual([0, 1, 2, 1, 0, 1]);
});

it("keeps steps of the page and of the server in one order, and drops redo at a new one", async () => {
  const { history, server, depths, set } = setUp();
  await set(1);
  let isMarked = true;
  history.record({ undo: () => void (isMarked = false), redo: () => void (isMarked = true) });
  history.undo();
  await answered();
  expect([isMarked, server.values, depths()]).toEqual([false, [0, 1], [1, 1]]);
  await set(2);
  expect(depths()).toEqual([2, 0]);
});

it("has no step for what the server refused, and sends no undo of it", async () => {
  const { history, server, depths, set } = setUp();
  server.failure = new ApiError(400, null);
  const refused = set(1).catch(() => (server.failure = null));
  history.undo();
  await refused;
  await answered();
  expect([server.values, depths()]).toEqual([[0], [0, 0]]);
});

it.each([
  ["keeps a step whose undo did not get through", 0, [0, 1, 0]],
  ["drops a step whose undo clashed", 409, [0, 1]],
])("%s, and says why", async (_, status, values) => {
  const { history, server, set } = setUp();
  await set(1);
  const failure = (server.failure = new ApiError(status, null));
  history.undo();
  await answered();
  expect(history.failure.get()).toBe(failure);
  server.failure = null;
  history.undo();
  await answered();
  expect(server.values).toEqual(values);
});
