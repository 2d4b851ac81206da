import { Eye, EyeOff, Undo2 } from "lucide-react";

import { isActive } from "../../api/jobs";
import type { ProposalDeck } from "../../editor/proposalDeck";
import { Button, IconButton } from "../../ui/Button";
import { formatCount, plural } from "../../ui/format";
import { describeJob } from "../../ui/JobStatus";
import { ErrorNotice } from "../../ui/Notice";
import { useObserved } from "../../ui/useObserved";
import styles from "../../features/labelling/Label.module.css";
import type { Proposals } from "./useProposals";

export function ProposalPanel({ proposals }: { proposals: Proposals }) {
  const { deck, offer, job, isOn, toggle } = proposals;
  if (!proposals.isOffered) return null;
  // Under inspection, "accept" is kept for the verdict on the weld.
  const [noun, verb] =
    proposals.inspectionId === undefined ? ["Proposals", "Accept"] : ["Indications", "Confirm"];
  const source = offer?.run ? `of run ${offer.run}` : "without a model";
  return (
    <section className={styles.proposals} aria-label={noun}>
      {isOn ? (
        <header>
          <h2>{offer?.state === "ready" ? `${noun} ${source}` : noun}</h2>
          <IconButton label={`Hide the ${noun.toLowerCase()} (L)`} onClick={toggle}>
            <EyeOff />
          </IconButton>
        </header>
      ) : (
        <Button title="L" onClick={toggle}>
          <Eye /> Show {noun.toLowerCase()}
        </Button>
      )}
      {offer?.state === "ready" && <Choices deck={deck} verb={verb} />}
      {offer?.state === "blind" && (
        <p className={styles.hint}>
          This weld is kept for testing models, so it is read without their help.
        </p>
      )}
      {offer?.state === "searching" &&
        (job?.state === "failed" || job?.state === "cancelled" ? (
          <>
            <ErrorNotice error={new Error(job.error || "The search was cancelled.")} />
            <Button onClick={() => void proposals.refetch()}>Try again</Button>
          </>
        ) : (
          <p role="status" className={styles.hint}>
            {job && isActive(job.state) ? describeJob(job) : "Searching"}…
          </p>
        ))}
      <ErrorNotice error={proposals.error} />
    </section>
  );
}

function Choices({ deck, verb }: { deck: ProposalDeck; verb: string }) {
  const leastScore = useObserved(deck.leastScore);
  useObserved(deck.proposals);
  useObserved(deck.currentId);
  useObserved(deck.rejections);
  useObserved(deck.editor.store.labels);
  useObserved(deck.editor.selectedIds);
  const { open, shown, rejected, current } = deck;
  const below = open.length - shown.length;
  const position = current ? `${shown.indexOf(current) + 1} of ` : "";
  return (
    <>
      <p role="status" className={styles.hint}>
        {position + formatCount(shown.length)} to decide
        {below > 0 && `, ${formatCount(below)} more below the score`}
      </p>
      {open.length > 0 && (
        <label>
          <span className="number">Score ≥ {leastScore.toFixed(2)}</span>
          <input
            type="range"
            aria-label="Least score"
            max={1}
            step={0.01}
            value={leastScore}
            onChange={({ target }) => deck.leastScore.set(target.valueAsNumber)}
          />
        </label>
      )}
      {current ? (
        <div className={styles.choices}>
          <Button title="Y" onClick={() => deck.decide(true)}>
            {verb}
          </Button>
          <Button title="S" onClick={() => deck.adjust()}>
            Adjust
          </Button>
          <Button title="Delete" onClick={() => deck.decide(false)}>
            Reject
          </Button>
        </div>
      ) : (
        shown.length > 0 && (
          <div className={styles.choices}>
            <Button title="J" onClick={() => deck.step(1)}>
              One by one
            </Button>
          </div>
        )
      )}
      {shown.length > 0 && (
        <div className={styles.choices}>
          <Button title="Shift+L" onClick={() => deck.accept(deck.shown)}>
            {verb} all
          </Button>
          <Button title="Shift+Delete" onClick={() => deck.reject(deck.shown)}>
            Reject all
          </Button>
        </div>
      )}
      {rejected.length > 0 && (
        <Button variant="quiet" onClick={() => deck.bringBack(rejected)}>
          <Undo2 /> Take back {plural(rejected.length, "rejection")}
        </Button>
      )}
    </>
  );
}
