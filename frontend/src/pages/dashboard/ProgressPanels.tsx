import { Link } from "react-router";

import type { Schemas } from "../../api/types";
import { CountLink } from "../../ui/CountLink";
import { FILM_STATES, STATE_ORDER } from "../../ui/filmStates";
import { formatCount } from "../../ui/format";
import { Panel, Table } from "../../ui/Page";
import { queryString } from "../../ui/query";
import styles from "./Dashboard.module.css";

type Counts = Schemas["StateCounts"];

function totalOf(counts: Counts): number {
  return STATE_ORDER.reduce((sum, state) => sum + counts[state], 0);
}

function StateBar({ counts }: { counts: Counts }) {
  return (
    <div className={styles.states} aria-hidden>
      {STATE_ORDER.filter((state) => counts[state] > 0).map((state) => (
        <span key={state} style={{ flex: counts[state], background: FILM_STATES[state].colour }} />
      ))}
    </div>
  );
}

export function StatesPanel({ counts }: { counts: Counts }) {
  return (
    <Panel title="Films by state">
      <StateBar counts={counts} />
      <div className={styles.figures}>
        {STATE_ORDER.map((state) => {
          const { title, colour, Icon } = FILM_STATES[state];
          return (
            <Link key={state} to={`..${queryString({ state })}`}>
              <strong className={counts[state] ? undefined : "muted"}>
                {formatCount(counts[state])}
              </strong>{" "}
              <span style={{ color: colour }}>
                <Icon /> {title}
              </span>
            </Link>
          );
        })}
      </div>
    </Panel>
  );
}

export function PeoplePanel({ dashboard }: { dashboard: Schemas["Dashboard"] }) {
  const nobody = {
    user_id: 0,
    username: "Nobody",
    assigned: dashboard.unassigned,
    films_edited: 0,
  };
  return (
    <Panel title="Films by assignee" summary="A reviewer assigns films by selecting them in Films.">
      <Table label="Films by assignee">
        <thead>
          <tr>
            <th scope="col" colSpan={2}>
              Assignee
            </th>
            {["All", ...STATE_ORDER.map((state) => FILM_STATES[state].title)].map((title) => (
              <th key={title} scope="col" className="number">
                {title}
              </th>
            ))}
            <th scope="col" className="number" title="Whoever they are assigned to">
              Has edited
            </th>
          </tr>
        </thead>
        <tbody>
          {[...dashboard.people, nobody].map((person) => (
            <tr key={person.user_id}>
              <th scope="row" className={person.user_id ? undefined : "muted"}>
                {person.username}
              </th>
              <td className={styles.barCell}>
                <StateBar counts={person.assigned} />
              </td>
              {[undefined, ...STATE_ORDER].map((state) => (
                <td key={state ?? "all"} className="number">
                  <CountLink
                    count={state ? person.assigned[state] : totalOf(person.assigned)}
                    to={`..${queryString({ assignee: person.user_id, state })}`}
                    what={`${state ? FILM_STATES[state].title : "in all"}, for ${person.username}`}
                  />
                </td>
              ))}
              <td className="number">
                {person.user_id > 0 && (
                  <CountLink
                    count={person.films_edited}
                    to={`..${queryString({ editor: person.user_id })}`}
                    what={`edited by ${person.username}`}
                  />
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
