import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";

import { reportsQuery, useInspectionRefresh } from "../../api/inspections";
import { cancelJob, isActive } from "../../api/jobs";
import { hasRole, useProject } from "../../api/project";
import type { Job, Schemas } from "../../api/types";
import { useAction } from "../../api/useAction";
import { SectionTabs } from "../../shell/SectionTabs";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { DownloadLink } from "../../ui/DownloadLink";
import { formatTime, plural } from "../../ui/format";
import { JobProgress } from "../../ui/JobStatus";
import { ErrorNotice } from "../../ui/Notice";
import { ActionsHeading, Page, Panel, Table } from "../../ui/Page";
import { PAGE_SIZE, Paged } from "../../ui/Paged";
import { Empty } from "../../ui/States";
import { useUrlState } from "../../ui/useUrlState";
import styles from "./Inspection.module.css";
import { ReportButton } from "./ReportButton";

export function ReportsPage() {
  const query = { page: useUrlState().page, page_size: PAGE_SIZE };
  const reports = useQuery({
    ...reportsQuery(useProject().id, query),
    placeholderData: keepPreviousData,
  });
  const empty = (
    <Empty icon={FileText} title="No batch reports yet">
      Each verdict has a report of its own. A reviewer can also put signed welds into one report.
    </Empty>
  );
  return (
    <Page
      title="Batch reports"
      summary="Each gives several signed welds under one number."
      width="wide"
      actions={<ReportButton variant="primary" />}
    >
      <SectionTabs section="Inspection" />
      <Paged query={reports} empty={empty}>
        {(items) => (
          <Panel title="Newest first">
            <Table label="Batch reports">
              <thead>
                <tr>
                  {["Report", "Welds", "Issued"].map((heading) => (
                    <th key={heading} scope="col">
                      {heading}
                    </th>
                  ))}
                  <ActionsHeading />
                </tr>
              </thead>
              <tbody>
                {items.map((report) => (
                  <ReportRow key={report.id} report={report} />
                ))}
              </tbody>
            </Table>
          </Panel>
        )}
      </Paged>
    </Page>
  );
}

function ReportRow({ report }: { report: Schemas["BatchReport"] }) {
  const { id, number, welds, job } = report;
  return (
    <tr>
      <th scope="row">
        {number} {report.is_outdated && <Badge tone="warning">A weld has changed since</Badge>}
      </th>
      <td className={`truncate ${styles.remarks}`} title={welds.join(", ")}>
        {plural(welds.length, "weld")} <span className="muted">{welds.join(", ")}</span>
      </td>
      <td>
        {formatTime(report.issued_at)} <span className="muted">by {report.author}</span>
      </td>
      {report.pdf_sha256 ? (
        <td className="number">
          <DownloadLink href={`/api/reports/${id}/report.pdf`}>PDF</DownloadLink>
        </td>
      ) : job && isActive(job.state) ? (
        <td>
          <Making job={job} />
        </td>
      ) : (
        <td className={styles.remarks}>
          <Badge tone="danger">Not made</Badge> {job?.error} Issue it again with the same welds, and
          it keeps its number.
        </td>
      )}
    </tr>
  );
}

function Making({ job }: { job: Job }) {
  const canStop = hasRole(useProject(), "reviewer");
  const stop = useAction({
    mutationFn: () => cancelJob(job.id),
    onSuccess: useInspectionRefresh(),
  });
  return (
    <>
      <div className="row end">
        <JobProgress job={job} label="Making the report" />
        {canStop && (
          <Button busy={stop.isPending || job.cancel_requested} onClick={() => stop.mutate()}>
            Stop
          </Button>
        )}
      </div>
      <ErrorNotice error={stop.error} />
    </>
  );
}
