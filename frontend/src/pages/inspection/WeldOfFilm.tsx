import { useQuery } from "@tanstack/react-query";
import { Navigate } from "react-router";

import { inspectionQuery } from "../../api/inspections";
import { useIdParam } from "../../api/project";
import { weldPath } from "../../features/inspection/words";
import { LoadedInProject } from "../../ui/LoadedInProject";

/** Links from release 0.1.0 name a weld by the inspection of one of its films. */
export function WeldOfFilm() {
  return (
    <LoadedInProject query={useQuery(inspectionQuery(useIdParam("inspectionId")))}>
      {({ weld_id, project }) => <Navigate replace to={weldPath({ id: weld_id, project })} />}
    </LoadedInProject>
  );
}
