import { Link } from "react-router";

import { useProject } from "../../api/project";
import { ClassChip } from "../../editor/ClassChip";
import type { Editor } from "../../editor/editor";
import { useObserved } from "../../viewer/useObserved";
import styles from "./Label.module.css";
import { CLASS_KEYS } from "./labelShortcuts";

export function ClassList({ editor, canEdit }: { editor: Editor; canEdit: boolean }) {
  const project = useProject();
  const { boxes } = useObserved(editor.store.labels);
  const selectedId = useObserved(editor.selectedId);
  const nextClassId = useObserved(editor.classId);
  const selected = boxes.find((box) => box.id === selectedId);
  const activeId = selected?.class_id ?? nextClassId;

  return (
    <section className={styles.classes}>
      <h2>
        {!canEdit ? "Classes" : selected ? "Class of the selected box" : "Class of the next box"}
      </h2>
      {project.classes.length === 0 && (
        <p className={styles.hint}>
          This project has no classes. Its owner can add them in{" "}
          <Link to={`/projects/${project.id}/settings`}>Settings</Link>.
        </p>
      )}
      <ul>
        {project.classes.map(({ id, name }, position) => (
          <li key={id}>
            <button
              type="button"
              className={styles.row}
              disabled={!canEdit}
              aria-pressed={canEdit && id === activeId}
              aria-keyshortcuts={CLASS_KEYS[position]}
              title={CLASS_KEYS[position] ? `${name} (${CLASS_KEYS[position]})` : name}
              onClick={() => editor.chooseClass(id)}
            >
              <ClassChip classes={project.classes} id={id} />
              <span className="truncate">{name}</span>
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
