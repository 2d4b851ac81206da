import { Check, Ellipsis, TriangleAlert } from "lucide-react";

import { isStuck, type LabelStore, type SaveState } from "../../editor/labelStore";
import { RefusedActions } from "../../editor/RefusedActions";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { useObserved } from "../../ui/useObserved";
import type { View } from "../../viewer/view";
import styles from "../../features/labelling/Label.module.css";

const STATUS = {
  saved: { Icon: Check, text: "Saved" },
  saving: { Icon: Ellipsis, text: "Saving" },
  stuck: { Icon: TriangleAlert, text: "Not saved" },
};

export function SaveStatus({ store }: { store: LabelStore }) {
  const state = useObserved(store.state);
  const { Icon, text } =
    STATUS[state.kind === "saved" || state.kind === "saving" ? state.kind : "stuck"];
  return (
    <span role="status" aria-label="Saving" className={styles.status} data-stuck={isStuck(state)}>
      <Icon />
      {text}
    </span>
  );
}

/** Why edits are not saved, and what to do about it. Labelling goes on underneath. */
export function SaveNotice({
  store,
  view,
  filmName,
}: {
  store: LabelStore;
  view: View;
  filmName: string;
}) {
  const state = useObserved(store.state);
  const isDraftKept = useObserved(store.isDraftKept);
  const whereabouts = isDraftKept
    ? "Your edits are kept in this browser"
    : "This browser's storage is full, so keep this tab open: your edits are only here";

  return (
    <>
      {state.kind === "clash" && <ClashNotice store={store} view={view} state={state} />}
      {(state.kind === "unreachable" || state.kind === "signed-out") && (
        <Notice tone="warning" action={<Button onClick={() => void store.sync()}>Try now</Button>}>
          {state.message} {whereabouts}, and will be saved as soon as possible.
        </Notice>
      )}
      {state.kind === "refused" && (
        <Notice tone="danger" action={<RefusedActions store={store} filmName={filmName} />}>
          The server refused to save. {state.message} {whereabouts}.
        </Notice>
      )}
    </>
  );
}

interface ClashProps {
  store: LabelStore;
  view: View;
  state: Extract<SaveState, { kind: "clash" }>;
}

function ClashNotice({ store, view, state: { clashes, theirs } }: ClashProps) {
  const actions = (
    <div className="row">
      <Button onClick={() => store.settleClash("mine")}>Keep mine</Button>
      <Button onClick={() => store.settleClash("theirs")}>Keep theirs</Button>
      <Button onClick={() => store.settleClash("both")}>Keep both</Button>
    </div>
  );
  return (
    <Notice tone="danger" action={actions}>
      <p>
        {theirs.author ?? "Someone else"} changed{" "}
        {clashes.length === 1 ? "a box" : `${clashes.length} boxes`} that you changed too. Your
        other edits are kept whichever you choose.
      </p>
      <ul className={styles.clashes}>
        {clashes.map((clash) => {
          const box = (clash.mine ?? clash.theirs)!;
          return (
            <li key={clash.id}>
              <button type="button" onClick={() => view.reveal(box)}>
                Show the box at {Math.round(box.x)}, {Math.round(box.y)}
              </button>{" "}
              {!clash.mine
                ? "(you deleted it)"
                : !clash.theirs
                  ? "(they deleted it)"
                  : "(theirs is dashed)"}
            </li>
          );
        })}
      </ul>
    </Notice>
  );
}
