import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import { projectKey, useProject } from "./project";
import type { Schemas } from "./types";
import { useRefresh } from "./useRefresh";

/** The one that the API takes when none is named. */
export const DEFAULT_DETECTOR = "yolo";
/** The key of the setting that names a model of the library. */
export const START_FROM = "start_from";
const TYPING_PAUSE_MS = 300;
const DEVICE_POLL_MS = 5000;

/** Settings by key, as they were typed. */
export type SettingTexts = Record<string, string>;

/** Each detector with its settings, the default one first. */
export function useDetectors() {
  return useQuery({
    queryKey: ["detectors"],
    queryFn: () => unwrap(api.GET("/api/detectors")),
    staleTime: Infinity,
  });
}

export function usePresets(detector: string) {
  return useQuery({
    queryKey: ["presets", detector],
    queryFn: () => unwrap(api.GET("/api/presets", { params: { query: { detector } } })),
  });
}

function savedPresetsKey(id: number) {
  return [...projectKey(id), "presets"];
}

export function useSavedPresets() {
  const { id } = useProject();
  return useQuery({
    queryKey: savedPresetsKey(id),
    queryFn: () => unwrap(api.GET("/api/projects/{id}/presets", byId(id))),
  });
}

/** Each resolves once the list, and any plan, has been read again. */
export function usePresetWrites() {
  const { id } = useProject();
  const refresh = useRefresh(savedPresetsKey(id));
  const refreshed = async <Result>(write: Promise<Result>) => {
    const result = await write;
    await refresh();
    return result;
  };
  return {
    create: (body: Schemas["NewPresetRequest"]) =>
      refreshed(unwrap(api.POST("/api/projects/{id}/presets", { ...byId(id), body }))),
    change: (preset: number, body: Schemas["PatchedNewPresetRequest"]) =>
      refreshed(unwrap(api.PATCH("/api/presets/{id}", { ...byId(preset), body }))),
    remove: (preset: number) => refreshed(unwrap(api.DELETE("/api/presets/{id}", byId(preset)))),
  };
}

/** What a preset and some overrides come to, or why they are refused. */
export function useTrainingPlan(detector: string, preset: string, overrides: SettingTexts) {
  const { id } = useProject();
  const isEdited = Object.keys(overrides).length > 0;
  const query = { detector, preset, settings: JSON.stringify(overrides) };
  return useQuery({
    queryKey: [...savedPresetsKey(id), "plan", query],
    queryFn: async ({ signal }) => {
      // The next key press aborts it.
      if (isEdited) await new Promise((resume) => setTimeout(resume, TYPING_PAUSE_MS));
      const params = { path: { id }, query };
      return unwrap(api.GET("/api/projects/{id}/training-plan", { params, signal }));
    },
    placeholderData: keepPreviousData,
    // A worker that has just started takes a moment to find its device.
    refetchInterval: ({ state }) => (state.data?.devices.length === 0 ? DEVICE_POLL_MS : false),
  });
}
