import { Check, Hand, SquareDashedMousePointer } from "lucide-react";

import type { BoxTool } from "../../editor/boxTool";
import type { Editor } from "../../editor/editor";
import { Button, IconButton } from "../../ui/Button";
import { UndoButtons } from "../../ui/Undo";
import room from "../../viewer/Room.module.css";
import { useObserved } from "../../ui/useObserved";
import styles from "../../features/labelling/Label.module.css";

export function EditTools({ editor, tool }: { editor: Editor; tool: BoxTool }) {
  const isEditing = useObserved(tool.isEditing);
  return (
    <>
      <div className={room.group} role="group" aria-label="History">
        <UndoButtons history={editor.history} />
      </div>
      <div className={room.group} role="group" aria-label="What a drag does">
        <IconButton
          label="Draw (V)"
          aria-pressed={isEditing}
          onClick={() => tool.isEditing.set(true)}
        >
          <SquareDashedMousePointer />
        </IconButton>
        <IconButton
          label="Pan (V)"
          aria-pressed={!isEditing}
          onClick={() => tool.isEditing.set(false)}
        >
          <Hand />
        </IconButton>
      </div>
    </>
  );
}

export function ReadButton({ editor, disabled }: { editor: Editor; disabled: boolean }) {
  const { is_read } = useObserved(editor.store.labels);
  const hint = is_read ? "Mark as unread (R)" : "Only films marked as read are trained on (R)";
  return (
    <Button
      variant={is_read || disabled ? "plain" : "primary"}
      className={styles.read}
      data-read={is_read}
      title={disabled ? undefined : hint}
      disabled={disabled}
      onClick={() => editor.setRead(!is_read)}
    >
      {is_read && <Check />}
      {is_read ? "Read" : disabled ? "Not read" : "Mark as read"}
    </Button>
  );
}
