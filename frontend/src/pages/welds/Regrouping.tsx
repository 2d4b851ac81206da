import { projectKey, useProject } from "../../api/project";
import type { Film } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { regroupFilms } from "../../api/welds";
import { SignedNotice } from "../../features/inspection/SignedNotice";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import { plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";

interface RegroupingProps {
  films: Film[];
  onDone?: () => void;
}

function useRegroup({ films, onDone }: RegroupingProps) {
  const { id } = useProject();
  const refresh = useRefresh(projectKey(id));
  return async (weld: string) => {
    const body = { ids: films.map((film) => film.id), weld };
    await regroupFilms(id, body);
    // First, or it would clear a selection that was begun while the list was loading.
    onDone?.();
    await refresh();
  };
}

export function OneWeldButton({ children, ...props }: RegroupingProps & { children: string }) {
  const regroup = useRegroup(props);
  const dialog = (close: () => void) => (
    <FormDialog
      title={`One weld for ${plural(props.films.length, "film")}`}
      submitLabel="Save"
      onSubmit={(value) => regroup(value("weld"))}
      onClose={close}
    >
      <SignedNotice films={props.films} />
      <Field
        label="Weld id"
        hint="They leave their present groups, and join any other films with this id. Snapshots already taken stay as they are."
      >
        <input name="weld" required pattern=".*\S.*" maxLength={200} />
      </Field>
    </FormDialog>
  );
  return <DialogButton dialog={dialog}>{children}</DialogButton>;
}

export function OwnWeldsButton(props: RegroupingProps) {
  const regroup = useRegroup(props);
  const dialog = (close: () => void) => (
    <FormDialog
      title="Make each its own weld?"
      submitLabel={`Separate ${plural(props.films.length, "film")}`}
      onSubmit={() => regroup("")}
      onClose={close}
    >
      <SignedNotice films={props.films} />
      <p>Each film gets a weld id of its own, in place of any that it has.</p>
      <Notice tone="warning">
        Do this only if they show different welds. Two views of one weld in different splits flatter
        every score.
      </Notice>
    </FormDialog>
  );
  return <DialogButton dialog={dialog}>Make each its own weld</DialogButton>;
}
