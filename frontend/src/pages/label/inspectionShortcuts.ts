import type { FilmRecord } from "../../api/inspections";
import type { Editor } from "../../editor/editor";
import type { Shortcut } from "../../ui/keyboard";
import type { View } from "../../viewer/view";
import type { Recording } from "./useInspection";

interface Desk {
  record: FilmRecord;
  recording: Recording;
  editor: Editor;
  view: View;
  canEdit: boolean;
  toWeld: () => void;
}

export function inspectionShortcuts(desk: Desk): Shortcut[] {
  const { record, recording, editor, view } = desk;
  const leaving = {
    keys: ["Shift+V"],
    description: "To the weld and its verdict",
    run: desk.toWeld,
  };
  if (!desk.canEdit) return [leaving];

  // With nothing selected it only selects, so that nothing is judged unseen.
  const judge = (acceptable: boolean) => {
    const ids = editor.selection.filter(({ class_id }) => class_id !== null).map(({ id }) => id);
    if (ids.length > 0) recording.mark(ids, acceptable);
    const { indications } = record;
    const after = indications.findLastIndex(({ id }) => ids.includes(id)) + 1;
    const next = indications.slice(after).find((each) => each.acceptable === null);
    editor.select(next ? [next] : []);
    if (next) view.reveal(next);
  };
  const isChoosing = () => recording.newMarker === "choosing";
  return [
    { keys: ["Shift+O"], description: "Acceptable, and go on", run: () => judge(true) },
    { keys: ["Shift+X"], description: "Not acceptable, and go on", run: () => judge(false) },
    {
      keys: ["Shift+M"],
      description: "Add a lead marker",
      applies: () => record.markers.length < 2,
      run: () => recording.setNewMarker("choosing"),
    },
    {
      keys: ["Enter"],
      description: "Put the marker in the middle of the view",
      applies: isChoosing,
      run: () => recording.placeMarker(view.camera.get()),
    },
    {
      keys: ["Escape"],
      description: "Add no marker",
      applies: isChoosing,
      run: () => recording.setNewMarker(null),
    },
    leaving,
  ];
}
