import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Download, ScrollText } from "lucide-react";
import type { ComponentProps } from "react";

import { auditQuery } from "../../api/audit";
import { useProject } from "../../api/project";
import type { Schemas } from "../../api/types";
import { buttonClass } from "../../ui/Button";
import { capitalise } from "../../ui/format";
import { Page, Panel } from "../../ui/Page";
import { PAGE_SIZE, Paged } from "../../ui/Paged";
import { queryString } from "../../ui/query";
import { SearchBox } from "../../ui/SearchBox";
import { Empty } from "../../ui/States";
import { UrlSelect } from "../../ui/UrlSelect";
import { useUrlState } from "../../ui/useUrlState";
import { EventTable } from "./EventTable";

type Topic = Schemas["Event"]["topic"];

const INSTALLATION_TOPICS: Topic[] = ["sign-ins", "accounts", "installation"];
const PROJECT_TOPICS: Topic[] = [
  "members",
  "settings",
  "films",
  "bin",
  "imports",
  "downloads",
  "reviews",
  "training",
  "inspection",
];

export function InstallationLogPage() {
  return (
    <AuditLog
      summary="Sign-ins, accounts, tokens and backups. A project's own log is for its owners."
      back={{ to: "/", label: "Projects" }}
      topics={INSTALLATION_TOPICS}
    />
  );
}

export function ProjectLogPage() {
  const { id } = useProject();
  return (
    <AuditLog
      projectId={id}
      summary="Who did what in this project. Changes to labels are in each film's history."
      back={{ to: `/projects/${id}/settings`, label: "Settings" }}
      topics={PROJECT_TOPICS}
    />
  );
}

type AuditLogProps = Pick<ComponentProps<typeof Page>, "summary" | "back"> & {
  projectId?: number;
  topics: Topic[];
};

function AuditLog({ projectId: id, topics, ...heading }: AuditLogProps) {
  const { params, page } = useUrlState();
  const filters = {
    search: params.get("search") ?? undefined,
    topic: topics.find((topic) => topic === params.get("topic")),
    since: localMidnight(params.get("from"), 0),
    before: localMidnight(params.get("to"), 1),
  };
  const query = { ...filters, page, page_size: PAGE_SIZE };
  const events = useQuery({ ...auditQuery(id, query), placeholderData: keepPreviousData });
  const filtering = queryString(filters);
  const table = `/api/${id === undefined ? "" : `projects/${id}/`}audit.csv${filtering}`;
  const download = (
    <a href={table} download className={buttonClass()}>
      <Download /> Download CSV
    </a>
  );
  const empty = (
    <Empty icon={ScrollText} title={filtering ? "No events match" : "No events yet"}>
      {filtering ? "Try fewer words, or other days." : "They appear here as people work."}
    </Empty>
  );
  return (
    <Page title="Audit log" actions={Boolean(events.data?.count) && download} {...heading}>
      <div role="search" className="row">
        <SearchBox label="Search the log" placeholder="Person, action or thing" />
        <UrlSelect
          label="Topic"
          name="topic"
          unset="Any topic"
          options={topics.map((topic) => [topic, capitalise(topic)])}
        />
        <DayFilter name="from" />
        <DayFilter name="to" />
      </div>
      <Paged query={events} empty={empty}>
        {(items) => (
          <Panel title="Newest first">
            <EventTable events={items} />
          </Panel>
        )}
      </Paged>
    </Page>
  );
}

function DayFilter({ name }: { name: string }) {
  const { params, update } = useUrlState();
  return (
    <label className="row muted">
      {capitalise(name)}
      <input
        type="date"
        defaultValue={params.get(name) ?? ""}
        onChange={({ target }) => update({ [name]: target.value }, { replace: true })}
      />
    </label>
  );
}

/** Days begin and end by the reader's clock. A year that is still being typed counts as none. */
function localMidnight(day: string | null, daysLater: number): string | undefined {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return time.getFullYear() > 1970 && time.getFullYear() < 9999 ? time.toISOString() : undefined;
}
