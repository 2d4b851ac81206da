import { CircleHelp, Trash2 } from "lucide-react";
import { useState } from "react";

import { useProject } from "../../api/project";
import type { DefectClass } from "../../api/types";
import { Button } from "../../ui/Button";
import { ClassName } from "../../ui/ClassName";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Dock, Done, SelectionBar } from "../../ui/Dock";
import { plural } from "../../ui/format";
import type { Shortcut } from "../../ui/keyboard";
import { ErrorNotice } from "../../ui/Notice";
import { UndoFailure, undoShortcuts } from "../../ui/Undo";
import type { Selection } from "../../ui/useSelection";
import { KeyHelp } from "../../viewer/controls/KeyHelp";
import { type LabelChange, useLabelChanges, type WallBox } from "./useLabelChanges";

const CLASS_KEYS = [..."123456789"];

/** The keys and the buttons that change the selected labels. */
export function WallTools({ selection }: { selection: Selection<WallBox> }) {
  const { classes } = useProject();
  const changes = useLabelChanges();
  const [isDeleting, setDeleting] = useState(false);
  const boxes = selection.items;
  const these = plural(boxes.length, "label");
  const areFlagged = boxes.every((box) => box.uncertain);

  const apply = (change: LabelChange, report: string) => {
    if (boxes.length === 0) return;
    changes.apply(boxes, change, report);
    selection.clear();
  };
  const reclass = (to: DefectClass | undefined) =>
    to && apply({ class_id: to.id }, `${these} changed to ${to.name}.`);
  const flag = () =>
    apply({ uncertain: !areFlagged }, `${these} ${areFlagged ? "no longer " : ""}uncertain.`);
  const askToDelete = () => setDeleting(boxes.length > 0);
  const remove = () => {
    setDeleting(false);
    apply(null, `${these} deleted.`);
  };

  const shortcuts: Shortcut[] = [
    {
      keys: CLASS_KEYS,
      shown: ["1–9"],
      description: "Change the class",
      run: (_, key) => reclass(classes[CLASS_KEYS.indexOf(key)]),
    },
    { keys: ["U"], description: "Uncertain, or not", run: flag },
    { keys: ["Delete", "Backspace"], shown: ["Delete"], description: "Delete", run: askToDelete },
    ...undoShortcuts(changes.history),
    { keys: ["Enter", "Double click"], description: "Open on the film" },
  ];
  const groups = [
    { title: "Select", shortcuts: selection.shortcuts },
    { title: "Change", shortcuts },
  ];

  return (
    <>
      <KeyHelp groups={groups} />
      <Dock>
        <ErrorNotice error={changes.error} />
        <UndoFailure history={changes.history} />
        {changes.report && (
          <Done onUndo={changes.undo} onDismiss={changes.dismiss}>
            {changes.report}
          </Done>
        )}
        <SelectionBar selection={selection} noun="label">
          {classes.map((each, place) => (
            <Button key={each.id} onClick={() => reclass(each)}>
              <span>
                <ClassName index={each.index} name={each.name} />
              </span>
              {CLASS_KEYS[place] && <kbd aria-hidden>{CLASS_KEYS[place]}</kbd>}
            </Button>
          ))}
          <Button aria-pressed={areFlagged} onClick={flag}>
            <CircleHelp /> Uncertain <kbd aria-hidden>U</kbd>
          </Button>
          <Button variant="danger" onClick={askToDelete}>
            <Trash2 /> Delete
          </Button>
        </SelectionBar>
      </Dock>
      {isDeleting && (
        <Dialog title={`Delete ${these}?`} onClose={() => setDeleting(false)}>
          <p>Undo brings them back, and so does each film's history.</p>
          <DialogActions>
            <Button onClick={() => setDeleting(false)}>Cancel</Button>
            <Button variant="danger" onClick={remove}>
              Delete
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
