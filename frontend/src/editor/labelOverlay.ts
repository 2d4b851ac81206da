import type { DefectClass } from "../api/types";
import { classColour } from "../ui/classColour";
import { type Rect } from "../viewer/geometry";
import { drawHandle, drawMarks, type Mark, type Surface } from "../viewer/marks";
import type { Overlay } from "../viewer/paneRenderer";
import { handlesOf } from "./boxGeometry";
import type { BoxTool } from "./boxTool";
import type { Editor } from "./editor";
import type { LabelBox } from "./labels";
import type { LabelStore } from "./labelStore";

/** A class's number is its key, and its tag on the film. A lone class needs no tag. */
export function labelMark(
  box: Rect & { class_id: number | null },
  classes: DefectClass[],
  named = false,
): Mark {
  if (box.class_id === null) return { ...box, colour: "#c8c8cc", tag: "Ignored", prominent: named };
  const position = classes.findIndex(({ id }) => id === box.class_id);
  const defectClass = classes[position];
  if (!defectClass) return { ...box, colour: "#fff", tag: "?", prominent: named };
  const number = classes.length > 1 ? String(position + 1) : "";
  const tag = named ? `${number} ${defectClass.name}`.trim() : number;
  return { ...box, colour: classColour(defectClass.index), tag, prominent: named };
}

/** The boxes as they are being edited, with the selected one's handles and any clash. */
export function labelOverlay(
  store: LabelStore,
  editor: Editor,
  tool: BoxTool,
  classes: DefectClass[],
): Overlay {
  const versionMark = (box: LabelBox, whose: string): Mark => {
    const mark = labelMark(box, classes, true);
    return { ...mark, tag: `${whose}: ${mark.tag}` };
  };

  const draw = (surface: Surface) => {
    const preview = tool.preview.get();
    const selected = editor.selected;
    const state = store.state.get();
    const clashes = state.kind === "clash" ? state.clashes : [];
    const clashing = new Set(clashes.map(({ id }) => id));
    const marks = editor.boxes.map((box) => {
      if (box.id === preview?.id) return labelMark({ ...box, ...preview.rect }, classes);
      if (clashing.has(box.id)) return versionMark(box, "Mine");
      return labelMark(box, classes, box === selected || box.id === tool.hoveredId.get());
    });
    for (const { theirs } of clashes) {
      if (theirs) marks.push({ ...versionMark(theirs, "Theirs"), dashed: true });
    }
    if (preview?.id === null) {
      marks.push(labelMark({ ...preview.rect, class_id: editor.classId.get() }, classes, true));
    }
    drawMarks(surface, marks);
    if (selected && !preview && tool.isEditing.get()) {
      const handles = handlesOf(selected, surface.camera.scale / surface.pixelRatio);
      for (const { at } of handles) drawHandle(surface, at);
    }
  };

  const { labels, state } = store;
  const { preview, hoveredId, isEditing } = tool;
  return { draw, sources: [labels, state, editor.selectedId, preview, hoveredId, isEditing] };
}
