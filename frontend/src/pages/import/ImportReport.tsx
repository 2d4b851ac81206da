import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { importItemsQuery } from "../../api/transfers";
import type { Import, ImportItem } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { capitalise } from "../../ui/format";
import { Panel, Table } from "../../ui/Page";
import { PAGE_SIZE, Paged } from "../../ui/Paged";
import { Segmented } from "../../ui/Segmented";
import { useUrlState } from "../../ui/useUrlState";
import { thumbnailUrl } from "../../features/gallery/films";
import styles from "../../features/importing/Import.module.css";
import {
  describeTally,
  filterFor,
  nameOutcome,
  outcomeOf,
  OUTCOMES,
  tally,
} from "../../features/importing/outcomes";

export function ImportReport({ item }: { item: Import }) {
  const { params, page, update } = useUrlState();
  const counts = tally(item);
  const outcome = counts.find(([name]) => name === params.get("outcome"))?.[0];
  const query = { ...filterFor(outcome), page, page_size: PAGE_SIZE };
  const results = useQuery({ ...importItemsQuery(item, query), placeholderData: keepPreviousData });
  if (counts.length === 0) return null;
  return (
    <Panel
      title="File by file"
      actions={
        <Segmented
          label="Outcome"
          value={outcome ?? ""}
          options={[
            ["", "All"],
            ...counts.map((entry) => [entry[0], describeTally(item, ...entry)] as const),
          ]}
          onChange={(next) => update({ outcome: next })}
        />
      }
    >
      <Paged query={results} empty={null}>
        {(rows) => (
          <Table label="Result for each file" className={styles.report}>
            <thead>
              <tr>
                <th scope="col">File</th>
                <th scope="col">Outcome</th>
                <th scope="col">Details</th>
                <th scope="col">Film</th>
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <ResultRow key={row.id} item={item} row={row} />
              ))}
            </tbody>
          </Table>
        )}
      </Paged>
    </Panel>
  );
}

function ResultRow({ item, row }: { item: Import; row: ImportItem }) {
  const outcome = outcomeOf(row);
  const { film } = row;
  return (
    <tr>
      <th scope="row">
        {row.path}
        {row.line !== null && <span className="muted">, line {row.line}</span>}
      </th>
      <td>
        <Badge tone={OUTCOMES[outcome].tone}>{nameOutcome(item, outcome)}</Badge>
      </td>
      <td className="muted">
        {outcome === "unused" ? capitalise(row.message.replace(/^Unused: /, "")) : row.message}
      </td>
      <td>
        {film && (row.outcome === "stored" || row.outcome === "duplicate") && (
          <Link to={`/projects/${film.project}/films/${film.id}`}>
            <img src={thumbnailUrl(film)} alt={`Open ${film.name}`} loading="lazy" />
          </Link>
        )}
      </td>
    </tr>
  );
}
