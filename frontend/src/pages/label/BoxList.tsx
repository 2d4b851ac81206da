import { Trash2, TriangleAlert } from "lucide-react";
import { memo, useEffect, useRef } from "react";

import { useProject } from "../../api/project";
import type { DefectClass } from "../../api/types";
import { inReadingOrder } from "../../editor/boxGeometry";
import type { BoxTool } from "../../editor/boxTool";
import { ClassChip } from "../../editor/ClassChip";
import type { Editor } from "../../editor/editor";
import type { LabelBox } from "../../editor/labels";
import { IconButton } from "../../ui/Button";
import { useObserved } from "../../viewer/useObserved";
import type { View } from "../../viewer/view";
import styles from "./Label.module.css";

interface BoxListProps {
  editor: Editor;
  tool: BoxTool;
  view: View;
  canEdit: boolean;
  outsideIds: ReadonlySet<string>;
}

export function BoxList(props: BoxListProps) {
  const { editor, canEdit, outsideIds } = props;
  const { classes } = useProject();
  const { boxes, is_read } = useObserved(editor.store.labels);
  const selectedId = useObserved(editor.selectedId);
  const stopId = boxes.some((box) => box.id === selectedId) ? selectedId : null;
  const outside = boxes.filter(({ id }) => outsideIds.has(id)).length;

  return (
    <section className={styles.boxes}>
      <h2>{boxes.length === 1 ? "1 box" : `${boxes.length || "No"} boxes`}</h2>
      {boxes.length === 0 && <p className={styles.hint}>{emptyHint(is_read, canEdit)}</p>}
      {outside > 0 && <p className={styles.outside}>{outside} outside the weld region</p>}
      <ul aria-label="Boxes">
        {inReadingOrder(boxes, editor.film).map((box, position) => (
          <BoxRow
            key={box.id}
            {...props}
            box={box}
            classes={classes}
            isSelected={box.id === selectedId}
            isTabStop={stopId === null ? position === 0 : box.id === stopId}
          />
        ))}
      </ul>
    </section>
  );
}

function emptyHint(isRead: boolean, canEdit: boolean): string {
  if (isRead) return "This film was read and found clean.";
  if (!canEdit) return "Nobody has read this film yet.";
  return "Drag on the film to box a defect. If the weld is clean, just mark the film as read.";
}

interface BoxRowProps extends BoxListProps {
  box: LabelBox;
  classes: DefectClass[];
  isSelected: boolean;
  /** Tab passes the list in one stop; [ and ] go through it. */
  isTabStop: boolean;
}

const BoxRow = memo(function BoxRow(props: BoxRowProps) {
  const { editor, tool, view, canEdit, box, classes, isSelected, isTabStop } = props;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isSelected) row.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);

  return (
    <li
      ref={row}
      onPointerEnter={() => tool.hoveredId.set(box.id)}
      onPointerLeave={() => tool.hoveredId.set(null)}
    >
      <button
        type="button"
        className={styles.row}
        aria-pressed={isSelected}
        tabIndex={isTabStop ? 0 : -1}
        onClick={() => {
          editor.selectedId.set(box.id);
          view.reveal(box);
        }}
      >
        <ClassChip classes={classes} id={box.class_id} />
        <span className="truncate">
          {classes.find(({ id }) => id === box.class_id)?.name ?? "Unknown class"}
        </span>
        {props.outsideIds.has(box.id) && (
          <TriangleAlert
            role="img"
            aria-label="Outside the weld region"
            className={styles.outside}
          />
        )}
        <span className={styles.figure}>
          {Math.round(box.width)} × {Math.round(box.height)} px
        </span>
      </button>
      {isSelected && canEdit && (
        <IconButton label="Delete the box (Delete)" onClick={() => editor.remove(box.id)}>
          <Trash2 />
        </IconButton>
      )}
    </li>
  );
});
