import type { DefectClass } from "../api/types";
import { classColour } from "../ui/classColour";
import { rectToPane } from "../viewer/camera";
import { overlap, type Rect } from "../viewer/geometry";
import { drawHandle, drawMarks, type Mark, type Surface } from "../viewer/rendering/marks";
import type { Overlay } from "../viewer/rendering/paneRenderer";
import { handlesOf } from "./boxGeometry";
import type { BoxTool } from "./boxTool";
import type { Editor } from "./editor";
import type { LabelBox } from "./labels";
import type { LabelStore } from "./labelStore";

export const NEUTRAL_COLOUR = "#c8c8cc";
const HATCH_SPACING_PX = 12;

export function classNameOf(classId: number | null, classes: DefectClass[]): string {
  if (classId === null) return "Region to ignore";
  return classes.find(({ id }) => id === classId)?.name ?? "Deleted class";
}

/** A class's number is its key, and its tag on the film. A lone class needs no tag. */
export function labelMark(box: Omit<LabelBox, "id">, classes: DefectClass[], named = false): Mark {
  if (box.class_id === null) {
    return { ...box, colour: NEUTRAL_COLOUR, tag: "Ignored", prominent: named };
  }
  const position = classes.findIndex(({ id }) => id === box.class_id);
  const defectClass = classes[position];
  if (!defectClass) return { ...box, colour: "#fff", tag: "Deleted class", prominent: true };
  const number = classes.length > 1 ? String(position + 1) : "";
  const tag =
    (named ? `${number} ${defectClass.name}`.trim() : number) + (box.uncertain ? "?" : "");
  return { ...box, colour: classColour(defectClass.index), tag, prominent: named };
}

/** A box whose tag says whose it is, or what became of it. */
export function captionedMark(
  box: Omit<LabelBox, "id">,
  classes: DefectClass[],
  caption: string,
): Mark {
  const tag = `${caption}: ${classNameOf(box.class_id, classes)}${box.uncertain ? "?" : ""}`;
  return { ...labelMark(box, classes, true), tag };
}

/** The boxes as they are being edited, with the selected one's handles and any clash. */
export function labelOverlay(
  store: LabelStore,
  editor: Editor,
  tool: BoxTool,
  classes: DefectClass[],
): Overlay {
  const draw = (surface: Surface) => {
    const preview = tool.preview.get();
    const placed = new Map(
      preview?.kind === "place" ? preview.boxes.map((box) => [box.id, box]) : [],
    );
    const { selected } = editor;
    const state = store.state.get();
    const clashes = state.kind === "clash" ? state.clashes : [];
    const clashing = new Set(clashes.map(({ id }) => id));
    const marks = editor.boxes.map((stored) => {
      const box = placed.get(stored.id) ?? stored;
      if (box.class_id === null) drawHatching(surface, box);
      if (clashing.has(box.id)) return captionedMark(box, classes, "Mine");
      const isNamed = !preview && (box === selected || box.id === tool.hoveredId.get());
      const mark = labelMark(box, classes, isNamed);
      return editor.selectedIds.get().has(box.id) ? { ...mark, prominent: true } : mark;
    });
    for (const { theirs } of clashes) {
      if (theirs) marks.push({ ...captionedMark(theirs, classes, "Theirs"), dashed: true });
    }
    if (preview?.kind === "draw") {
      marks.push(labelMark({ ...preview.rect, class_id: editor.nextClassId }, classes, true));
    } else if (preview?.kind === "marquee") {
      marks.push({ ...preview.rect, colour: "#fff", tag: "", dashed: true });
    }
    const proposal = tool.proposer.state.get();
    if (proposal?.kind === "box") {
      const box = { ...proposal.rect, class_id: proposal.classId };
      marks.push({ ...captionedMark(box, classes, "Proposed"), dashed: true });
    }
    drawMarks(surface, marks);
    if (selected && !preview && tool.isEditing.get()) {
      const handles = handlesOf(selected, surface.camera.scale / surface.pixelRatio);
      for (const { at } of handles) drawHandle(surface, at);
    }
  };

  const { labels, state } = store;
  const { preview, hoveredId, isEditing, proposer } = tool;
  return {
    draw,
    sources: [labels, state, editor.selectedIds, preview, hoveredId, isEditing, proposer.state],
  };
}

export function drawHatching({ context, camera, pane, pixelRatio }: Surface, region: Rect): void {
  const shown = overlap(rectToPane(camera, pane, region), { x: 0, y: 0, ...pane });
  if (!shown) return;
  const { x, y, width, height } = shown;
  context.save();
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  context.beginPath();
  for (let along = 0; along < width + height; along += HATCH_SPACING_PX * pixelRatio) {
    context.moveTo(x + along, y);
    context.lineTo(x + along - height, y + height);
  }
  for (const [colour, weight] of [
    ["rgb(0 0 0 / 0.2)", 3],
    ["rgb(255 255 255 / 0.4)", 1],
  ] as const) {
    context.strokeStyle = colour;
    context.lineWidth = weight * pixelRatio;
    context.stroke();
  }
  context.restore();
}
