import { restoreRevision } from "../../api/labels";
import { useAction } from "../../api/useAction";
import type { Editor } from "../../editor/editor";
import type { LabelStore } from "../../editor/labelStore";
import { Button } from "../../ui/Button";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { useObserved } from "../../ui/useObserved";
import type { Past } from "./usePast";

interface PastNoticeProps {
  filmId: number;
  store: LabelStore;
  editor: Editor;
  past: Past;
  canEdit: boolean;
}

/** Says that the film shows history and not the present labels, and offers to restore it. */
export function PastNotice({ filmId, store, editor, past, canEdit }: PastNoticeProps) {
  const newest = useObserved(store.revision);
  const restore = useAction({
    mutationFn: async (number: number) => {
      const body = { revision: await store.savedRevision() };
      const before = store.labels.get();
      editor.record(before, await restoreRevision(filmId, number, body));
    },
    onSettled: () => store.refresh(),
    onSuccess: () => past.show(null),
  });
  const { span, shown } = past;
  if (!span) return null;

  const parts = (["Added", "Removed", "Changed"] as const).flatMap((kind) => {
    const count = shown?.differences.filter((each) => each.kind === kind).length;
    return count ? [`${count} ${kind.toLowerCase()}`] : [];
  });
  if (shown?.marked) parts.push(`marked as ${shown.marked}`);
  const actions = (
    <div className="row">
      {canEdit && span.to !== newest && (
        <Button busy={restore.isPending} onClick={() => restore.mutate(span.to)}>
          Restore this version
        </Button>
      )}
      <Button title="Esc" onClick={() => past.show(null)}>
        Back to now
      </Button>
    </div>
  );
  return (
    <>
      <Notice action={actions}>
        Version {span.to}, against {span.from === 0 ? "the empty film" : `version ${span.from}`}:{" "}
        {shown ? parts.join(", ") || "no difference" : "loading"}.
      </Notice>
      <ErrorNotice error={past.error ?? restore.error} />
    </>
  );
}
