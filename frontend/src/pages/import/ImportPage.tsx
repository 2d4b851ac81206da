import { useMutation, useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";

import { api, byId, unwrap } from "../../api/client";
import { isActive, POLL_MS } from "../../api/jobs";
import { hasRole, useIdParam, useProject } from "../../api/project";
import type { Import, Job } from "../../api/types";
import { Button, ButtonLink } from "../../ui/Button";
import { formatBytes, formatCount, formatTime, plural } from "../../ui/format";
import { CaptionedProgress, JobProgress } from "../../ui/JobStatus";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Page, Panel, Table } from "../../ui/Page";
import { Loaded } from "../../ui/States";
import { ImportReport } from "./ImportReport";
import type { UploadState } from "./uploadQueue";
import { dropUpload, resumeUpload, startImport, useUpload } from "./uploads";

const FAILURES_SHOWN = 50;

export function ImportPage() {
  const project = useProject();
  const id = useIdParam("importId");
  const upload = useUpload(id);
  const query = useQuery({
    // What was loaded during the upload says nothing about the job that follows it.
    queryKey: ["imports", id, upload ? "uploading" : "uploaded"],
    queryFn: () => unwrap(api.GET("/api/imports/{id}", byId(id))),
    refetchInterval: ({ state }) => isActive(state.data?.job?.state) && POLL_MS,
  });
  const start = useMutation({
    mutationFn: () => startImport(id),
    onSuccess: () => query.refetch(),
  });
  const startButton = hasRole(project, "labeller") && (
    <Button busy={start.isPending} onClick={() => start.mutate()}>
      Import what has arrived
    </Button>
  );
  return (
    <Page
      title="Import"
      summary={query.data && formatTime(query.data.created_at)}
      back={{ to: `/projects/${project.id}/imports`, label: "All imports" }}
    >
      <ErrorNotice error={start.error} />
      {upload ? (
        <Uploading id={id} upload={upload} startButton={startButton} />
      ) : (
        <Loaded query={query}>
          {(item) =>
            item.job ? (
              <>
                <Verdict item={item} job={item.job} />
                <ImportReport item={item} />
              </>
            ) : (
              <Notice tone="warning" action={startButton}>
                This upload has not finished. If it was interrupted, add the same files again as a
                new import.
              </Notice>
            )
          }
        </Loaded>
      )}
    </Page>
  );
}

function Uploading(props: { id: number; upload: UploadState; startButton: ReactNode }) {
  const { isSending, sentFiles, totalFiles, sentBytes, totalBytes, failures } = props.upload;
  return (
    <Panel
      title="Uploading"
      summary="You can use the rest of weldweb meanwhile, but keep this browser tab open."
      actions={<Button onClick={() => dropUpload(props.id)}>Stop</Button>}
    >
      <CaptionedProgress
        label="Uploading"
        value={totalBytes > 0 ? sentBytes / totalBytes : 0}
        caption={`${formatCount(sentFiles)} of ${plural(totalFiles, "file")}`}
        aside={`${formatBytes(sentBytes)} of ${formatBytes(totalBytes)}`}
      />
      {failures.length > 0 && (
        <>
          <Notice
            tone="danger"
            action={
              !isSending && (
                <>
                  {sentFiles > 0 && props.startButton}
                  <Button variant="primary" onClick={() => void resumeUpload(props.id)}>
                    <RotateCw /> Try again
                  </Button>
                </>
              )
            }
          >
            {plural(failures.length, "file")} did not arrive.
          </Notice>
          <Table label="Files that did not arrive">
            <tbody>
              {failures.slice(0, FAILURES_SHOWN).map(({ path, message }) => (
                <tr key={path}>
                  <th scope="row">{path}</th>
                  <td className="muted">{message}</td>
                </tr>
              ))}
            </tbody>
          </Table>
        </>
      )}
    </Panel>
  );
}

function Verdict({ item, job }: { item: Import; job: Job }) {
  const project = useProject();
  const cancel = useMutation({
    mutationFn: () => unwrap(api.POST("/api/jobs/{id}/cancel", byId(job.id))),
  });
  if (isActive(job.state)) {
    const stop = hasRole(project, "labeller") && (
      <Button busy={cancel.isPending || job.cancel_requested} onClick={() => cancel.mutate()}>
        Stop
      </Button>
    );
    return (
      <Panel title="Importing" summary="This goes on if you close the page." actions={stop}>
        <JobProgress job={job} label="Importing" />
        <ErrorNotice error={cancel.error} />
      </Panel>
    );
  }
  if (job.state === "failed") return <Notice tone="danger">{job.error}</Notice>;

  const { stored, refused, problems } = item.counts;
  const isStopped = job.state === "cancelled";
  const sentences = [
    isStopped && "Stopped early.",
    stored > 0 ? `${plural(stored, "film")} added.` : "No new films.",
    refused > 0 && `${plural(refused, "file")} refused.`,
    problems > 0 && `${plural(problems, "problem")} to look at.`,
  ];
  return (
    <Notice
      tone={isStopped || refused + problems > 0 ? "warning" : "good"}
      action={
        <ButtonLink variant="primary" to={`/projects/${project.id}`}>
          See the films
        </ButtonLink>
      }
    >
      {sentences.filter(Boolean).join(" ")}
    </Notice>
  );
}
