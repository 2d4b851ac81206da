import { useNavigate } from "react-router";

import { useProject } from "../../api/project";
import { createStudy } from "../../api/studies";
import type { StudyOrder } from "../../api/types";
import { useAction } from "../../api/useAction";

/** What a link can tell a study's page through the router's state. */
export interface StudyVisit {
  /** Move on to the leaderboard when every run has succeeded. */
  thenLeaderboard?: boolean;
}

/** Starts a study and opens its page. */
export function useStartStudy(state: StudyVisit = {}) {
  const project = useProject();
  const navigate = useNavigate();
  return useAction({
    mutationFn: (body: StudyOrder) => createStudy(project.id, body),
    onSuccess: (study) => navigate(`/projects/${project.id}/studies/${study.id}`, { state }),
  });
}
