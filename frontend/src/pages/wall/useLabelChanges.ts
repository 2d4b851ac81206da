import { api, byId, unwrap } from "../../api/client";
import { projectKey, useProject } from "../../api/project";
import type { Schemas } from "../../api/types";
import { useAction } from "../../api/useAction";
import { useRefresh } from "../../api/useRefresh";

export type WallBox = Schemas["WallBox"];
type Order = Schemas["BoxesChangeRequest"];
export type LabelChange = Omit<Order, "boxes">;

interface Step {
  orders: Order[];
  report: string;
  /** The orders that take it back, if any can. */
  undo?: Order[];
}

function orderFor(boxes: WallBox[], change: LabelChange): Order {
  return { boxes: boxes.map(({ film, id }) => ({ film, id })), ...change };
}

/** Puts back only the field that was changed, with one order for each value it had. */
function undoOf(boxes: WallBox[], field: "class_id" | "uncertain"): Order[] {
  return [...new Set(boxes.map((box) => box[field]))].map((old) =>
    orderFor(
      boxes.filter((box) => box[field] === old),
      { [field]: old },
    ),
  );
}

export function useLabelChanges() {
  const { id } = useProject();
  const step = useAction({
    // Quick keys must reach the server in the order that they were pressed.
    scope: { id: "wall" },
    mutationFn: async ({ orders }: Step) => {
      for (const body of orders) {
        await unwrap(api.POST("/api/projects/{id}/boxes", { ...byId(id), body }));
      }
    },
    onSettled: useRefresh(projectKey(id)),
  });
  const done = step.isSuccess ? step.variables : undefined;
  const undo = done?.undo;
  return {
    apply: (boxes: WallBox[], change: LabelChange, report: string) =>
      step.mutate({
        orders: [orderFor(boxes, change)],
        report,
        undo: change.delete ? undefined : undoOf(boxes, change.class_id ? "class_id" : "uncertain"),
      }),
    undo: undo && (() => step.mutate({ orders: undo, report: "Undone." })),
    report: done?.report,
    error: step.error,
    dismiss: step.reset,
  };
}
