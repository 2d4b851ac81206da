import { useState } from "react";

import { useInspectionRefresh } from "../../api/inspections";
import { changeBoxes } from "../../api/labels";
import { projectKey, useProject } from "../../api/project";
import type { Schemas } from "../../api/types";
import { useAction } from "../../api/useAction";
import { useRefresh } from "../../api/useRefresh";
import { UndoHistory } from "../../ui/undoHistory";

export type WallBox = Schemas["WallBox"];

/** Null deletes the labels. */
export type LabelChange = Schemas["BoxFieldsRequest"] | null;

interface Order {
  /** Each says what it was as well, so that the server can refuse to overwrite a teammate. */
  boxes: Required<Schemas["PickedBoxRequest"]>[];
  report: string;
  isUndo: boolean;
}

function fieldsTouched({ class_id, uncertain }: WallBox, change: LabelChange) {
  if (change === null) return { class_id, uncertain };
  return "class_id" in change ? { class_id } : { uncertain };
}

function reversed({ boxes, report, isUndo }: Order): Order {
  const back = boxes.map((box) => ({ ...box, was: box.becomes, becomes: box.was }));
  return { boxes: back, report, isUndo: !isUndo };
}

export function useLabelChanges() {
  const { id } = useProject();
  const [refreshProject, refreshWelds] = [useRefresh(projectKey(id)), useInspectionRefresh()];
  const refresh = () => {
    void refreshWelds();
    return refreshProject();
  };
  const [history] = useState(() => new UndoHistory());
  const [done, setDone] = useState<Order | null>(null);
  const send = async (order: Order) => {
    setDone(null);
    const body = { boxes: order.boxes };
    await changeBoxes(id, body).finally(refresh);
    setDone(order);
    return reversed(order);
  };
  const change = useAction({ mutationFn: (order: Order) => history.perform(order, send) });
  return {
    history,
    apply: (picked: WallBox[], becomes: LabelChange, report: string) => {
      const boxes = picked.map((box) => {
        return { film: box.film, id: box.id, was: fieldsTouched(box, becomes), becomes };
      });
      change.mutate({ boxes, report, isUndo: false });
    },
    undo: done?.isUndo ? undefined : () => history.undo(),
    report: done?.isUndo ? "Undone." : done?.report,
    error: done ? null : change.error,
    dismiss: () => {
      setDone(null);
      change.reset();
    },
  };
}
