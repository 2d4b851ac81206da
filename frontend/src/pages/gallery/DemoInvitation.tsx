import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";

import { hasRole, useProject } from "../../api/project";
import { isStudyActive, studiesQuery } from "../../api/studies";
import { DEFAULT_DETECTOR, usePresets } from "../../api/training";
import { Button, ButtonLink } from "../../ui/Button";
import { formatDuration } from "../../ui/format";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { studyState } from "../../features/studies/progress";
import { useStartStudy } from "../../features/studies/useStartStudy";

const PRESET = "demo";
const RECENT_STUDIES = 5;

/** The simulated project's way in: one click from films to a leaderboard. */
export function DemoInvitation() {
  const project = useProject();
  const studies = useQuery(studiesQuery(project.id, { page_size: RECENT_STUDIES })).data?.results;
  const runSeconds = usePresets(DEFAULT_DETECTOR).data?.find(
    ({ name }) => name === PRESET,
  )?.estimated_seconds;
  const start = useStartStudy({ thenLeaderboard: true });
  if (!studies || project.film_count === 0) return null;

  const intro = "These films and their labels come from a simulator.";
  const active = studies.find(isStudyActive);
  if (active) {
    const action = (
      <ButtonLink to={`studies/${active.id}`} state={{ thenLeaderboard: true }}>
        Show progress
      </ButtonLink>
    );
    return <Notice action={action}>{intro} Detectors are training on them now.</Notice>;
  }
  if (studies.some((study) => study.preset === PRESET && studyState(study) === "succeeded")) {
    const action = <ButtonLink to="leaderboard">See the leaderboard</ButtonLink>;
    return <Notice action={action}>{intro} Detectors have been trained and scored on them.</Notice>;
  }
  if (!hasRole(project, "reviewer")) return <Notice>{intro}</Notice>;
  const action = (
    <Button
      variant="primary"
      busy={start.isPending}
      onClick={() => start.mutate({ preset: PRESET })}
    >
      <Play /> Compare three recipes
    </Button>
  );
  return (
    <>
      <Notice action={action}>
        {intro} Train a detector on each of raw, typical and proposed, and see which finds the most
        black and white defects.
        {runSeconds && ` It takes about ${formatDuration(3 * runSeconds)} without a GPU.`}
      </Notice>
      <ErrorNotice error={start.error} />
    </>
  );
}
