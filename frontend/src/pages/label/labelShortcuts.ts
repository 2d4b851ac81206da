import type { DefectClass } from "../../api/types";
import type { BoxTool } from "../../editor/boxTool";
import type { Editor } from "../../editor/editor";
import type { RegionTool } from "../../editor/regionTool";
import { ARROWS, arrowOf, panByArrow, viewShortcuts } from "../../viewer/shortcuts";
import type { Shortcut, ShortcutGroup } from "../../viewer/shortcuts";
import { type FilmSteps, stepShortcuts } from "../../viewer/useFilmSteps";
import type { View } from "../../viewer/view";

export const CLASS_KEYS = [..."1234567890"];

interface Room {
  editor: Editor;
  tool: BoxTool;
  view: View;
  steps: FilmSteps;
  classes: DefectClass[];
  canEdit: boolean;
  compare: () => void;
  editRegion: () => void;
}

export function labelShortcuts(room: Room): ShortcutGroup[] {
  const { view, steps, canEdit, compare } = room;
  return [
    { title: "Boxes", shortcuts: [...(canEdit ? editing(room) : []), ...selecting(room)] },
    { title: "View", shortcuts: viewShortcuts(view) },
    {
      title: "Films",
      shortcuts: [
        ...(canEdit ? reading(room) : []),
        ...stepShortcuts(steps),
        { keys: ["U"], description: "Next unread film", run: () => steps.nextUnread?.() },
        { keys: ["C"], description: "Compare the recipes here", run: compare },
      ],
    },
  ];
}

export function regionShortcuts(tool: RegionTool, view: View): ShortcutGroup[] {
  const shortcuts: Shortcut[] = [
    { keys: ["Drag"], description: "Move a corner, or add one on a side" },
    {
      keys: ["Delete", "Backspace"],
      description: "Remove the selected corner",
      run: () => tool.removeSelected(),
    },
    { keys: ["Ctrl+Z"], description: "Undo", run: () => tool.undo() },
    { keys: ["W"], description: "Back to the boxes", run: () => tool.isEditing.set(false) },
  ];
  return [
    { title: "Weld region", shortcuts },
    { title: "View", shortcuts: viewShortcuts(view) },
  ];
}

function editing({ editor, tool, view, classes }: Room): Shortcut[] {
  const arrowsWith = (modifier: string) => Object.keys(ARROWS).map((arrow) => modifier + arrow);
  const nudge = (event: KeyboardEvent) => {
    if (!editor.selected) return panByArrow(view, event);
    const { x, y } = arrowOf(event);
    const step = event.shiftKey ? 10 : 1;
    editor.nudge(
      { x: x * step, y: y * step },
      { resize: event.ctrlKey || event.metaKey, held: event.repeat },
    );
    view.keepInSight(editor.selected);
  };
  const nudging = (modifier: string, description: string): Shortcut => ({
    keys: arrowsWith(modifier),
    shown: [`${modifier}Arrows`],
    description,
    repeats: true,
    run: nudge,
  });
  return [
    { keys: ["Drag"], description: "Draw, move or resize a box" },
    { keys: ["Shift+drag"], description: "Draw inside another box" },
    {
      keys: CLASS_KEYS,
      shown: ["1…9", "0"],
      description: "Class of the selected and next box",
      run: (_, key) => {
        const chosen = classes[CLASS_KEYS.indexOf(key)];
        if (chosen) editor.chooseClass(chosen.id);
      },
    },
    nudging("", "Move the selected box by 1 px"),
    nudging("Shift+", "Move it by 10 px"),
    nudging("Ctrl+", "Resize it by 1 px"),
    {
      keys: ["Delete", "Backspace"],
      description: "Delete it",
      run: () => editor.selected && editor.remove(editor.selected.id),
    },
    { keys: ["Ctrl+Z"], description: "Undo", repeats: true, run: () => editor.undo() },
    {
      keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
      description: "Redo",
      repeats: true,
      run: () => editor.redo(),
    },
    {
      keys: ["V"],
      description: "Switch between drawing and panning",
      run: () => tool.isEditing.set(!tool.isEditing.get() && classes.length > 0),
    },
  ];
}

function selecting({ editor, view }: Room): Shortcut[] {
  return [
    {
      keys: ["[", "]"],
      description: "Previous, next box",
      repeats: true,
      run: (_, key) => {
        const box = editor.selectNext(key === "]" ? 1 : -1);
        if (box) view.reveal(box);
      },
    },
    {
      keys: ["Escape"],
      description: "Deselect, or cancel a drag",
      run: () => editor.selectedId.set(null),
    },
  ];
}

function reading({ editor, steps, editRegion }: Room): Shortcut[] {
  return [
    { keys: ["W"], description: "Edit the weld region", run: editRegion },
    {
      keys: ["R"],
      description: "Mark as read, or unread",
      run: () => editor.setRead(!editor.store.labels.get().is_read),
    },
    {
      keys: ["Shift+R"],
      description: "Mark as read, and go to the next unread",
      run: () => {
        editor.setRead(true);
        steps.nextUnread?.();
      },
    },
  ];
}
