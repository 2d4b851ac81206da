import { useEffect } from "react";
import { useLocation } from "react-router";

import type { Editor } from "../../editor/editor";
import { centreOf } from "../../viewer/geometry";
import type { View } from "../../viewer/view";

const FILTERS = [
  "search",
  "state",
  "is_read",
  "split",
  "outside",
  "not_for_training",
  "class_id",
  "weld",
  "assignee",
  "editor",
  "queue",
  "binned",
  "teaching",
  "inspection",
];

/** The gallery's filters in the address, as a query string. Stepping stays among their films. */
export function useFilter(): string {
  const given = [...new URLSearchParams(useLocation().search)];
  return new URLSearchParams(given.filter(([name]) => FILTERS.includes(name))).toString();
}

/** Selects the box that the address names, and zooms to it. */
export function useLinkedBox(editor: Editor, view: View): void {
  const id = new URLSearchParams(useLocation().search).get("box");
  useEffect(() => {
    if (id === null) return;
    const show = () => {
      const box = editor.boxes.find((each) => each.id === id);
      if (!box) return;
      stopWaiting();
      editor.select([box]);
      // The pane may not have been measured yet, so the window stands in for it.
      const scale = Math.min(3, (0.45 * innerWidth) / box.width, (0.45 * innerHeight) / box.height);
      view.startAt({ ...centreOf(box), scale });
    };
    // A store that was open before may have yet to hear of the box.
    const stopWaiting = editor.store.labels.subscribe(show);
    show();
    return stopWaiting;
  }, [editor, view, id]);
}
