import { useState } from "react";

import { useProject } from "../../api/project";
import { type SettingTexts, useTrainingPlan } from "../../api/training";
import type { Detector, Preset, SavedPreset } from "../../api/types";

export type TrainingChoice = ReturnType<typeof useTrainingChoice>;

/** The preset that the form has chosen, the settings typed over it, and what they come to. */
export function useTrainingChoice(detector: Detector, builtIn: Preset[], saved: SavedPreset[]) {
  const project = useProject();
  const presets: (Preset | SavedPreset)[] = [
    ...builtIn.filter(({ name }) => !saved.some((each) => each.name === name)),
    ...saved,
  ];
  const named = (wanted: string) => presets.find(({ name }) => name === wanted);
  const [name, setName] = useState(project.simulated ? "demo" : detector.default_preset);
  const [edits, setEdits] = useState<SettingTexts>({});
  const preset = named(name) ?? named(detector.default_preset) ?? presets[0]!;
  const query = useTrainingPlan(detector.name, preset.name, edits);
  const isEdited = Object.keys(edits).length > 0;
  // Until the answer comes, another preset's plan is still in hand.
  const plan = query.isPlaceholderData && !isEdited ? undefined : query.data;
  return {
    presets,
    preset,
    saved: saved.find((each) => each === preset),
    edits,
    isEdited,
    plan,
    devices: query.data?.devices,
    isChecking: query.isPlaceholderData && isEdited,
    error: query.error,
    values: { ...(plan ?? preset).settings, ...edits },
    secondsPerRun: (plan ?? preset).estimated_seconds,
    choose: (name: string) => {
      setName(name);
      setEdits({});
    },
    /** With no text, the setting is the preset's again. */
    edit: (key: string, text?: string) => {
      const others = Object.fromEntries(Object.entries(edits).filter(([each]) => each !== key));
      setEdits(text === undefined ? others : { ...others, [key]: text });
    },
  };
}
