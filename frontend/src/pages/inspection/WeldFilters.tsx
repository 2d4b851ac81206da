import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useState } from "react";

import { WHOLE_LIST } from "../../api/client";
import { repairRatesQuery } from "../../api/inspections";
import { useProject } from "../../api/project";
import { Button } from "../../ui/Button";
import { SearchBox } from "../../ui/SearchBox";
import { useUrlState } from "../../ui/useUrlState";
import { type Cells, cellsIn, cellsParam, filterIn } from "./filter";
import styles from "./Inspection.module.css";

/** Narrows the welds by words, and by the values of any columns. All of it is in the address. */
export function WeldFilters({ columns }: { columns: string[] }) {
  const { params, update } = useUrlState();
  const cells = cellsIn(params);
  const [column, setColumn] = useState("");
  const query = { ...filterIn(params), column, ...WHOLE_LIST };
  const rates = useQuery({ ...repairRatesQuery(useProject().id, query), enabled: column !== "" });
  const values = (rates.data?.results ?? []).toSorted((first, second) =>
    first.value.localeCompare(second.value, undefined, { numeric: true }),
  );
  const show = (next: Cells) => {
    update({ cells: cellsParam(next) ?? null });
    setColumn("");
  };
  const entries = Object.entries(cells);
  return (
    <>
      <SearchBox label="Search the welds" placeholder="Weld id or any cell" />
      {entries.map(([name, value]) => (
        <Button
          key={name}
          title="Remove this filter"
          onClick={() => show(Object.fromEntries(entries.filter(([other]) => other !== name)))}
        >
          <span className={`truncate ${styles.cell}`}>
            {name}: {value || "empty"}
          </span>
          <X />
        </Button>
      ))}
      {columns.length > 0 && (
        <select
          aria-label="Filter by a column"
          className={`${styles.filter} ${column ? "" : "muted"}`}
          value={column}
          onChange={({ target }) => setColumn(target.value)}
        >
          <option value="">Filter by…</option>
          {columns.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      {column && (
        <select
          aria-label={`Value of ${column}`}
          className={styles.filter}
          value=""
          onChange={({ target }) => show({ ...cells, [column]: values[+target.value]!.value })}
        >
          <option value="">Choose a value</option>
          {values.map(({ value, welds }, index) => (
            <option key={value} value={index}>
              {value || "Empty"} ({welds})
            </option>
          ))}
        </select>
      )}
    </>
  );
}
