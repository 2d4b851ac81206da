import type { Import, ImportOrder, Schemas } from "../../api/types";
import { Notice } from "../../ui/Notice";
import { Panel, Table } from "../../ui/Page";
import styles from "../../features/importing/Import.module.css";

const NOT_USED = "Not used";

interface ColumnsProps {
  item: Import;
  /** Left out once the import is confirmed, and for those who may only look. */
  onChange?: (columns: ImportOrder["columns"]) => void;
  isBusy?: boolean;
}

/** How each column of an import's tables was understood. */
export function Columns({ item, onChange, isBusy }: ColumnsProps) {
  const { tables = [], column_meanings: meanings = {}, register } = item.found ?? {};
  if (tables.length === 0) return null;
  const isWeldList = ({ columns }: Schemas["FoundTable"]) =>
    Boolean(register) && columns.some(({ meaning }) => meaning === "weld");
  const describeUnknown = (table: Schemas["FoundTable"], heading: string) => {
    if (!isWeldList(table) || heading.endsWith(" (weldweb)")) return NOT_USED;
    const plain = (text: string) => text.toLowerCase().replace(/\s+/g, " ").trim();
    if (register?.columns.some((kept) => plain(kept) === plain(heading)))
      return "Kept in the register";
    if (/shot/i.test(heading)) return "Film's shot";
    return /pos|location|interval|view/i.test(heading) ? "Film's position" : NOT_USED;
  };
  const choose = (heading: string, meaning: string) =>
    onChange?.({ ...item.columns, [heading]: meaning || null } as ImportOrder["columns"]);
  return (
    <Panel
      title="Columns"
      summary={
        onChange
          ? "Correct any that was misunderstood, and the preview is made again. A choice holds for that heading in every table."
          : "As they were understood."
      }
    >
      {tables.map((table) => (
        <div key={nameOf(table)} className="stack tight">
          <h3 className={styles.path}>{nameOf(table)}</h3>
          {!table.is_understood && !isWeldList(table) && (
            <Notice tone="warning">
              This table is not used. It needs a column{" "}
              {item.inspect ? "of weld ids" : "that names the film, and at least one more"}.
            </Notice>
          )}
          <Table label={`Columns of ${nameOf(table)}`} className={styles.columns}>
            <thead>
              <tr>
                <th scope="col">Heading</th>
                <th scope="col">First values</th>
                <th scope="col">Understood as</th>
              </tr>
            </thead>
            <tbody>
              {table.columns.map(({ heading, meaning, examples }, index) => (
                <tr key={index}>
                  <th scope="row">{heading}</th>
                  <td className="muted">{examples.join(" · ")}</td>
                  <td>
                    {onChange ? (
                      <select
                        aria-label={`Meaning of ${heading}`}
                        value={meaning ?? ""}
                        data-unused={
                          meaning === null && describeUnknown(table, heading) === NOT_USED
                        }
                        disabled={isBusy}
                        onChange={({ target }) => choose(heading, target.value)}
                      >
                        <option value="">{describeUnknown(table, heading)}</option>
                        {Object.entries(meanings).map(([value, words]) => (
                          <option key={value} value={value}>
                            {words}
                          </option>
                        ))}
                      </select>
                    ) : (
                      <span
                        data-unused={
                          meaning === null && describeUnknown(table, heading) === NOT_USED
                        }
                      >
                        {meaning === null ? describeUnknown(table, heading) : meanings[meaning]}
                      </span>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </Table>
        </div>
      ))}
    </Panel>
  );
}

function nameOf({ path, worksheet }: Schemas["FoundTable"]): string {
  return worksheet ? `${path}, sheet ${worksheet}` : path;
}
