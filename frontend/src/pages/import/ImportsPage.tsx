import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { isActive, POLL_MS } from "../../api/jobs";
import { hasRole, useProject } from "../../api/project";
import { importsQuery } from "../../api/transfers";
import type { Import, Job } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { formatTime } from "../../ui/format";
import { StateBadge } from "../../ui/JobStatus";
import { Page, Panel, Table } from "../../ui/Page";
import { PAGE_SIZE, Paged } from "../../ui/Paged";
import { useUrlState } from "../../ui/useUrlState";
import { DropAnywhere, DropZone } from "../../features/importing/FileIntake";
import { describeTally, tally } from "../../features/importing/outcomes";
import { summarise } from "./summary";
import { useUnfinishedUpload } from "../../features/importing/uploads";

export function ImportsPage() {
  const project = useProject();
  const uploadingId = useUnfinishedUpload(project.id);
  const query = { page: useUrlState().page, page_size: PAGE_SIZE };
  const imports = useQuery({
    ...importsQuery(project.id, query, uploadingId),
    refetchInterval: ({ state }) =>
      state.data?.results.some(({ job }) => isActive(job?.state)) ? 2 * POLL_MS : false,
  });
  return (
    <DropAnywhere>
      <Page title="Import">
        {hasRole(project, "labeller") && <DropZone />}
        <Panel title="Earlier imports">
          <Paged
            query={imports}
            empty={<p className="muted">Each import's report is kept here.</p>}
          >
            {(items) => (
              <Table label="Imports">
                <thead>
                  <tr>
                    <th scope="col">Started</th>
                    <th scope="col">State</th>
                    <th scope="col">Result</th>
                  </tr>
                </thead>
                <tbody>
                  {items.map((item) => (
                    <tr key={item.id}>
                      <th scope="row">
                        <Link to={String(item.id)}>{formatTime(item.created_at)}</Link>
                      </th>
                      <td>
                        {item.stage === "review" && !isActive(item.job?.state) ? (
                          <Badge tone="warning">Awaits review</Badge>
                        ) : item.stage === "undone" ? (
                          <Badge>Undone</Badge>
                        ) : item.job ? (
                          <Ending item={item} job={item.job} />
                        ) : (
                          <Badge>{item.id === uploadingId ? "Uploading" : "Not started"}</Badge>
                        )}
                      </td>
                      <td>
                        {tally(item)
                          .map((entry) => describeTally(item, ...entry))
                          .join(" · ")}
                      </td>
                    </tr>
                  ))}
                </tbody>
              </Table>
            )}
          </Paged>
        </Panel>
      </Page>
    </DropAnywhere>
  );
}

function Ending({ item, job }: { item: Import; job: Job }) {
  const needsLook = job.state === "succeeded" && summarise(item, job).tone === "warning";
  return needsLook ? (
    <Badge tone="warning">See the report</Badge>
  ) : (
    <StateBadge state={job.state} />
  );
}
