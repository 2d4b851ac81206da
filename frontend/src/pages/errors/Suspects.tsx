import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";

import { type Evaluation, suspectsQuery } from "../../api/evaluations";
import { plural } from "../../ui/format";
import { PAGE_SIZE, Paged } from "../../ui/Paged";
import { Empty } from "../../ui/States";
import { useUrlState } from "../../ui/useUrlState";
import { CaseList, OutlineKey } from "./CaseList";

export function Suspects({ evaluation }: { evaluation: Evaluation }) {
  const { id } = evaluation;
  const query = { page: useUrlState().page, page_size: PAGE_SIZE };
  const suspects = useQuery({ ...suspectsQuery(id, query), placeholderData: keepPreviousData });
  return (
    <Paged
      query={suspects}
      empty={<Empty icon={CircleCheck} title="This model objects to no label" />}
    >
      {(items) => (
        <>
          <div className="row">
            <p>{plural(suspects.data?.count ?? 0, "place")}, likeliest first.</p>
            <p className="muted">
              Here the model is surest that the labels are wrong. It may be the model that errs, so
              judge each on the film.
            </p>
            <OutlineKey />
          </div>
          <CaseList {...{ items, evaluation }} threshold={evaluation.usual_threshold} />
        </>
      )}
    </Paged>
  );
}
