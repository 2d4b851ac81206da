import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Columns2 } from "lucide-react";

import { type Evaluation, evaluationQuery, fetchCases } from "../../api/evaluations";
import type { Schemas } from "../../api/types";
import { Button } from "../../ui/Button";
import { plural } from "../../ui/format";
import { Panel } from "../../ui/Page";
import { numberIn } from "../../ui/query";
import { Empty, Loaded } from "../../ui/States";
import { useUrlState } from "../../ui/useUrlState";
import { filterIn } from "../../features/cases/address";
import { CaseFilters } from "./CaseFilters";
import { CaseList, OutlineKey } from "./CaseList";
import styles from "../../features/cases/Errors.module.css";
import { type Threshold, ThresholdSlider, useThreshold } from "../../features/cases/Threshold";
import { modelName, RULES } from "../../features/cases/words";

const COLUMN_PAGE_SIZE = 24;

interface SideBySideProps {
  evaluation: Evaluation;
  rows: Schemas["Row"][];
}

export function SideBySide({ evaluation, rows }: SideBySideProps) {
  const { params, update } = useUrlState();
  const named = rows.flatMap((row) =>
    (row.scores[evaluation.split]?.seeds ?? []).map(({ seed, evaluation: id }) => ({
      id,
      name: modelName({ ...row, recipe: row.name, seed }),
    })),
  );
  const rivals = named.filter(({ id }) => id !== evaluation.id);
  // A seed that was trained twice is on the leaderboard only once.
  const nameOf = (own: Evaluation) =>
    named.find(({ id }) => id === own.id)?.name ?? `${modelName(own)} (run ${own.run})`;
  const otherId = numberIn(params, "missed_by") ?? rivals[0]?.id;
  if (otherId === undefined) {
    return (
      <Empty icon={Columns2} title="No other run was scored on these films">
        Train another recipe on this snapshot, or upload an outside model on the leaderboard.
      </Empty>
    );
  }
  return (
    <>
      <div className="row">
        <label className="row">
          Against
          <select
            value={otherId}
            onChange={({ target }) => update({ missed_by: target.value, other_threshold: null })}
          >
            {!rivals.some(({ id }) => id === otherId) && (
              <option value={otherId}>Linked run</option>
            )}
            {rivals.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <CaseFilters evaluation={evaluation} />
      </div>
      <div className="row">
        <p className="muted">
          {RULES[filterIn(params).rule]} The leaderboard says whether a difference is real.
        </p>
        <OutlineKey />
      </div>
      <Rival key={otherId} {...{ evaluation, otherId, nameOf }} />
    </>
  );
}

interface Naming {
  nameOf: (evaluation: Evaluation) => string;
}

function Rival({
  evaluation,
  otherId,
  nameOf,
}: Naming & { evaluation: Evaluation; otherId: number }) {
  const query = useQuery(evaluationQuery(otherId));
  return (
    <Loaded query={query}>
      {(other) => <Columns first={evaluation} second={other} nameOf={nameOf} />}
    </Loaded>
  );
}

interface Side {
  evaluation: Evaluation;
  name: string;
  threshold: Threshold;
}

function Columns({ first, second, nameOf }: Naming & { first: Evaluation; second: Evaluation }) {
  const sideOf = (evaluation: Evaluation, threshold: Threshold): Side => ({
    evaluation,
    threshold,
    name: nameOf(evaluation),
  });
  const left = sideOf(first, useThreshold(first.usual_threshold));
  const right = sideOf(second, useThreshold(second.usual_threshold, "other_threshold"));
  return (
    <div className={styles.halves}>
      <FoundOnly finder={left} other={right} />
      <FoundOnly finder={right} other={left} />
    </div>
  );
}

function FoundOnly({ finder, other }: { finder: Side; other: Side }) {
  const { evaluation, threshold } = finder;
  const filter = {
    ...filterIn(useUrlState().params),
    kind: "hit" as const,
    threshold: threshold.settled,
    missed_by: other.evaluation.id,
    other_threshold: other.threshold.settled,
    page_size: COLUMN_PAGE_SIZE,
  };
  const query = useInfiniteQuery({
    queryKey: ["evaluations", evaluation.id, "found only", filter],
    queryFn: ({ pageParam: page }) => fetchCases(evaluation.id, { ...filter, page }),
    initialPageParam: 1,
    getNextPageParam: ({ count }, _, page) => (page * COLUMN_PAGE_SIZE < count ? page + 1 : null),
    placeholderData: keepPreviousData,
  });
  const count = query.data?.pages[0]?.count;
  return (
    <Panel
      title={`Found only by ${finder.name}`}
      summary={count !== undefined && `${plural(count, "defect")} that ${other.name} missed`}
      actions={<ThresholdSlider threshold={threshold} />}
    >
      <Loaded query={query}>
        {({ pages }) => (
          <CaseList
            items={pages.flatMap(({ results }) => results)}
            evaluation={evaluation}
            threshold={threshold.settled}
          />
        )}
      </Loaded>
      {query.hasNextPage && (
        <Button busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
          Show more
        </Button>
      )}
    </Panel>
  );
}
