import { Redo2, Undo2 } from "lucide-react";

import { useObserved } from "./useObserved";
import { Button, IconButton } from "./Button";
import type { Shortcut } from "./keyboard";
import { Notice } from "./Notice";
import type { UndoHistory } from "./undoHistory";

export function undoShortcuts(history: UndoHistory): Shortcut[] {
  return [
    // eslint-disable-next-line no-restricted-syntax -- The one place that names the key.
    { keys: ["Ctrl+Z"], description: "Undo", repeats: true, run: () => history.undo() },
    {
      keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
      description: "Redo",
      repeats: true,
      run: () => history.redo(),
    },
  ];
}

export function UndoButtons({ history }: { history: UndoHistory }) {
  const { undo, redo } = useObserved(history);
  return (
    <>
      <IconButton label="Undo (Ctrl+Z)" disabled={!undo.length} onClick={() => history.undo()}>
        <Undo2 />
      </IconButton>
      <IconButton label="Redo (Ctrl+Y)" disabled={!redo.length} onClick={() => history.redo()}>
        <Redo2 />
      </IconButton>
    </>
  );
}

export function UndoFailure({ history }: { history: UndoHistory }) {
  const failure = useObserved(history.failure);
  if (!failure) return null;
  const dismiss = <Button onClick={() => history.failure.set(null)}>Dismiss</Button>;
  return (
    <Notice tone="danger" action={dismiss}>
      {failure.message}
    </Notice>
  );
}
