/** Results differ from snapshot to snapshot, so every link to one names its snapshot. */

import { numberIn, type Query, queryString } from "../../ui/query";
import { useUrlState } from "../../ui/useUrlState";

const NO_SUCH_ID = 0;

export function leaderboardUrl(projectId: number, snapshot: number): string {
  return `/projects/${projectId}/leaderboard${queryString({ snapshot })}`;
}

export function studyUrl(projectId: number, studyId: number, snapshot: number): string {
  return `/projects/${projectId}/studies/${studyId}${queryString({ snapshot })}`;
}

export function runUrl(projectId: number, runId: number, snapshot: number, more?: Query): string {
  return `/projects/${projectId}/runs/${runId}${queryString({ snapshot, ...more })}`;
}

/** The snapshot that the address names. A mangled one is not found, so no other is shown for it. */
export function useAskedSnapshot(): number | undefined {
  const { params } = useUrlState();
  return params.get("snapshot") ? (numberIn(params, "snapshot") ?? NO_SUCH_ID) : undefined;
}
