import { MapPin, MapPinOff } from "lucide-react";
import { useEffect, useRef } from "react";

import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { formatTime } from "../../ui/format";
import { ErrorNotice } from "../../ui/Notice";
import { Loaded } from "../../ui/States";
import type { View } from "../../viewer/view";
import label from "../../features/labelling/Label.module.css";
import styles from "./Review.module.css";
import { type Commenting, placeOf } from "./useComments";

interface CommentListProps {
  comments: Commenting;
  view: View;
  canEdit: boolean;
}

export function CommentList({ comments, view, canEdit }: CommentListProps) {
  const { query, resolve } = comments;
  return (
    <section className={label.boxes}>
      <Loaded query={query}>
        {(all) =>
          all.length === 0 ? (
            <p className={styles.none}>No comments on this film.</p>
          ) : (
            <ul aria-label="Comments" className={styles.comments}>
              {all.map((comment, index) => {
                const { id, author, text, resolved, created_at } = comment;
                const place = placeOf(comment);
                return (
                  <li key={id} data-resolved={resolved}>
                    <div className={styles.byline}>
                      {place && (
                        <button
                          type="button"
                          className={styles.pin}
                          aria-label={`Show pin ${index + 1}`}
                          title="Show it on the film"
                          onClick={() => view.reveal({ ...place, width: 1, height: 1 })}
                        >
                          {index + 1}
                        </button>
                      )}
                      <b className="truncate">{author}</b>
                      {canEdit && (
                        <button
                          type="button"
                          className={styles.link}
                          onClick={() => resolve.mutate({ id, resolved: !resolved })}
                        >
                          {resolved ? "Reopen" : "Resolve"}
                        </button>
                      )}
                    </div>
                    <p className={styles.text}>{text}</p>
                    <p className="muted">
                      {formatTime(created_at)}
                      {resolved && " · Resolved"}
                    </p>
                  </li>
                );
              })}
            </ul>
          )
        }
      </Loaded>
      <ErrorNotice error={resolve.error} />
      {canEdit && <NewComment comments={comments} />}
    </section>
  );
}

function NewComment({ comments }: { comments: Commenting }) {
  const { text, pin, isPinning, add, prompts } = comments;
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (prompts > 0) field.current?.focus();
  }, [prompts]);

  const send = () => {
    if (!text.trim() || add.isPending) return;
    field.current?.blur();
    add.mutate();
  };
  return (
    <Form className={styles.compose} onSubmit={send}>
      <textarea
        ref={field}
        aria-label="New comment"
        placeholder="Write a comment"
        rows={3}
        maxLength={4000}
        readOnly={add.isPending}
        value={text}
        onChange={({ target }) => comments.setText(target.value)}
        onBlur={() => comments.setPrompts(0)}
        onKeyDown={(event) => {
          // Escape also closes the list of an input method, as for Chinese.
          if (event.nativeEvent.isComposing) return;
          if (event.key === "Escape") event.currentTarget.blur();
          if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
          event.preventDefault();
          send();
        }}
      />
      <div className={styles.actions}>
        {pin ? (
          <Button onClick={() => comments.setPin(null)}>
            <MapPinOff /> Unpin
          </Button>
        ) : (
          <Button aria-pressed={isPinning} onClick={() => comments.setPinning(!isPinning)}>
            <MapPin /> {isPinning ? "Click the film" : "Pin"}
          </Button>
        )}
        <Button type="submit" title="Ctrl+Enter" disabled={!text.trim()} busy={add.isPending}>
          Comment
        </Button>
      </div>
      <ErrorNotice error={add.error} />
    </Form>
  );
}
