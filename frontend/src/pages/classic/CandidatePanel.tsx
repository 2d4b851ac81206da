import { formatCount, plural } from "../../ui/format";
import label from "../../features/labelling/Label.module.css";
import styles from "./Classic.module.css";
import { type Candidate, type Explanation, outputNames, scoreOf } from "./words";

const MOST_LISTED = 200;

export interface Filter {
  least: number;
  /** Also the outlines that gave way to a better one of the same thing. */
  isEvery: boolean;
}

interface CandidateListProps {
  explanation: Explanation;
  shown: Candidate[];
  selected: Candidate | undefined;
  filter: Filter;
  onFilter: (filter: Filter) => void;
  onReveal: (candidate: Candidate) => void;
}

export function CandidateList(props: CandidateListProps) {
  const { explanation, shown, selected, filter, onFilter, onReveal } = props;
  const names = outputNames(explanation.class_names);
  return (
    <section className={label.boxes}>
      <h2>
        {formatCount(shown.length)} of {plural(explanation.candidates.length, "candidate")}
        {shown.length > MOST_LISTED && `, the best ${MOST_LISTED} listed`}
      </h2>
      <div className={styles.filters}>
        <label>
          Score from
          <input
            type="range"
            max={1}
            step={0.05}
            value={filter.least}
            onChange={({ target }) => onFilter({ ...filter, least: target.valueAsNumber })}
          />
          {filter.least.toFixed(2)}
        </label>
        <label>
          <input
            type="checkbox"
            checked={filter.isEvery}
            onChange={({ target }) => onFilter({ ...filter, isEvery: target.checked })}
          />
          Every outline, reported or not
        </label>
      </div>
      <ul aria-label="Candidates">
        {shown.slice(0, MOST_LISTED).map((each, index) => (
          <li key={index}>
            <button
              className={label.row}
              aria-pressed={each === selected}
              onClick={() => onReveal(each)}
            >
              <span className="truncate">{names[each.verdict]}</span>
              <span className={label.figure}>
                {each.width} × {each.height} px · {scoreOf(each).toFixed(2)}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

interface CandidateFactsProps {
  explanation: Explanation;
  candidate: Candidate;
  number: number;
}

export function CandidateFacts({ explanation, candidate, number }: CandidateFactsProps) {
  const names = outputNames(explanation.class_names);
  const summary = [
    ["Classified as", names[candidate.verdict]],
    ["Label at IoU 0.5", explanation.class_names[candidate.truth] ?? "none"],
    ["In the run's ranked list", candidate.is_reported ? "yes" : "no"],
  ];
  const outputs = names.map((name, at) => [
    `Output for ${name}`,
    candidate.outputs[at]?.toFixed(2),
  ]);
  const features = explanation.features.map(({ title, unit }, at) => {
    const value = candidate.features[at]?.toLocaleString("en", { maximumFractionDigits: 2 });
    return [title, `${value} ${unit}`];
  });
  return (
    <section className={styles.facts} aria-label="Selected candidate" tabIndex={0}>
      <h2>Candidate {formatCount(number)}</h2>
      {[summary, outputs, features].map((facts, group) => (
        <dl key={group}>
          {facts.map(([title, value], at) => (
            <div key={at}>
              <dt className="muted">{title}</dt>
              <dd className="number">{value}</dd>
            </div>
          ))}
        </dl>
      ))}
    </section>
  );
}
