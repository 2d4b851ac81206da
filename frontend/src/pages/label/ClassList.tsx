import { useEffect, useRef } from "react";
import { Link } from "react-router";

import { useProject } from "../../api/project";
import type { BoxTool } from "../../editor/boxTool";
import { ClassChip } from "../../editor/ClassChip";
import type { Editor } from "../../editor/editor";
import { classNameOf } from "../../editor/labelOverlay";
import { useObserved } from "../../ui/useObserved";
import { chooseClass, CLASS_KEYS } from "./boxShortcuts";
import styles from "../../features/labelling/Label.module.css";

interface ClassListProps {
  editor: Editor;
  tool: BoxTool;
  canEdit: boolean;
}

export function ClassList({ editor, tool, canEdit }: ClassListProps) {
  const project = useProject();
  const { boxes } = useObserved(editor.store.labels);
  useObserved(editor.selectedIds);
  useObserved(editor.classId);
  useObserved(editor.isIgnoring);
  const { activeClassId: activeId, selection } = editor;
  const whose = ["next box", "selected box"][selection.length] ?? "selected boxes";
  const rows: { id: number | null; key?: string }[] = project.classes.map(({ id }, at) => ({
    id,
    key: CLASS_KEYS[at],
  }));
  if (rows.length > 0) rows.push({ id: null, key: "X" });
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    // Not `scrollIntoView`, which would also move the panel's other rows from under the pointer.
    const frame = list.current?.getBoundingClientRect();
    const row = list.current?.querySelector("[aria-pressed=true]")?.getBoundingClientRect();
    if (!frame || !row) return;
    const beyond = Math.min(row.top - frame.top, 0) + Math.max(row.bottom - frame.bottom, 0);
    list.current?.scrollBy(0, beyond);
  }, [activeId]);

  return (
    <section className={styles.classes}>
      <h2>{canEdit ? `Class of the ${whose}` : "Classes"}</h2>
      {project.classes.length === 0 && (
        <p className={styles.hint}>
          This project has no classes. Its owner can add them in{" "}
          <Link to={`/projects/${project.id}/settings`}>Settings</Link>.
        </p>
      )}
      <ul ref={list} aria-label="Classes">
        {rows.map(({ id, key }) => (
          <li key={id}>
            <button
              type="button"
              className={styles.row}
              disabled={!canEdit}
              aria-pressed={canEdit && id === activeId}
              aria-keyshortcuts={key}
              title={`${classNameOf(id, project.classes)} (${key ?? "step with , and ."})`}
              onClick={() => chooseClass(editor, tool, id)}
            >
              <ClassChip classes={project.classes} id={id} />
              <span className="truncate">{classNameOf(id, project.classes)}</span>
              <span className={styles.figure}>
                {boxes.filter((box) => box.class_id === id).length || ""}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
