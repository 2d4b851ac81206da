import { useQuery } from "@tanstack/react-query";

import { api, unwrap } from "./client";

/** The one that the API takes when none is named. */
export const DEFAULT_DETECTOR = "yolo";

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
