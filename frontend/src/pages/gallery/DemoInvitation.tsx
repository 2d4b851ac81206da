import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";

import { hasRole, useProject } from "../../api/project";
import { Button, ButtonLink } from "../../ui/Button";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { isStudyActive } from "../training/progress";
import { studiesQuery, useStartStudy } from "../training/queries";

/** The simulated project's way in: one click from films to a leaderboard. */
export function DemoInvitation() {
  const project = useProject();
  const studies = useQuery(studiesQuery(project.id, { page_size: 1 })).data?.results;
  const start = useStartStudy({ thenLeaderboard: true });
  if (!studies || project.film_count === 0) return null;

  const [latest] = studies;
  const intro = "These films and their labels come from a simulator.";
  if (latest && isStudyActive(latest)) {
    const action = (
      <ButtonLink to={`studies/${latest.id}`} state={{ thenLeaderboard: true }}>
        Show progress
      </ButtonLink>
    );
    return <Notice action={action}>{intro} Detectors are training on them now.</Notice>;
  }
  if (latest?.runs.some((run) => run.state === "succeeded")) {
    const action = <ButtonLink to="leaderboard">See the leaderboard</ButtonLink>;
    return <Notice action={action}>{intro} Detectors have been trained and scored on them.</Notice>;
  }
  if (!hasRole(project, "reviewer")) return <Notice>{intro}</Notice>;
  const action = (
    <Button
      variant="primary"
      busy={start.isPending}
      onClick={() => start.mutate({ preset: "demo" })}
    >
      <Play /> Compare three recipes
    </Button>
  );
  return (
    <>
      <Notice action={action}>
        {intro} Train a detector on each of raw, typical and proposed, and see which finds the most
        black and white defects. It takes a few minutes.
      </Notice>
      <ErrorNotice error={start.error} />
    </>
  );
}
