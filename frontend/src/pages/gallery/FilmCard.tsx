import {
  ArchiveRestore,
  Ban,
  Check,
  Columns3,
  EyeOff,
  Pencil,
  Trash2,
  UserRound,
} from "lucide-react";
import { Link } from "react-router";

import { changeFilm } from "../../api/films";
import { hasRole, projectKey, useProject } from "../../api/project";
import type { Film } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { SignedNotice } from "../../features/inspection/SignedNotice";
import { Badge, SimulatedBadge } from "../../ui/Badge";
import { Button, IconButton, IconLink } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import { FILM_STATES } from "../../ui/filmStates";
import type { FormValues } from "../../ui/Form";
import { plural, SPLIT_NAMES } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { queryString } from "../../ui/query";
import { useEdits } from "../../ui/useEdits";
import type { Selection } from "../../ui/useSelection";
import {
  isStrip,
  NOT_FOR_TRAINING_HINT,
  thumbnailUrl,
  WELD_HINT,
} from "../../features/gallery/films";
import styles from "./Gallery.module.css";

interface FilmCardProps {
  film: Film;
  isBinned: boolean;
  assignee?: string;
  /** The gallery's filters, which the labelling page steps through. */
  search: string;
  selection?: Selection<Film>;
  /** Moves the film into the bin, or out of it. */
  onMove: () => void;
}

export function FilmCard({ film, isBinned, assignee, search, selection, onMove }: FilmCardProps) {
  const project = useProject();
  const url = `/projects/${project.id}/films/${film.id}`;
  const canMove = hasRole(project, "reviewer");
  const aspect = film.width / film.height;
  return (
    <li className={styles.card} data-strip={isStrip(film)}>
      {selection && (
        <button
          type="button"
          className={styles.pick}
          aria-label={`Select ${film.name}`}
          {...selection.picker(film)}
        >
          <Check />
        </button>
      )}
      <div className={styles.picture} style={{ aspectRatio: Math.max(aspect, 1) }}>
        <img src={thumbnailUrl(film)} alt="" loading="lazy" draggable={false} />
        <span className={styles.signs}>
          {film.not_for_training && (
            <Badge title={NOT_FOR_TRAINING_HINT}>
              <Ban /> Not for training
            </Badge>
          )}
          {film.outside_count > 0 && (
            <Badge tone="warning">{plural(film.outside_count, "label")} outside the region</Badge>
          )}
        </span>
      </div>
      <div className={styles.caption}>
        <span className={styles.name}>
          {isBinned ? film.name : <Link to={url + search}>{film.name}</Link>}
          {film.simulated && !project.simulated && <SimulatedBadge />}
        </span>
        <span className={`truncate ${styles.weld}`}>
          {film.weld && (
            <Link to={queryString({ weld: film.weld })} title="Show all films of this weld">
              Weld {film.weld}
            </Link>
          )}
        </span>
        <Reading film={film} />
        <span className={styles.split}>
          {assignee && (
            <Badge title={`Assigned to ${assignee}`}>
              <UserRound /> <span className="truncate">{assignee}</span>
            </Badge>
          )}
          {film.split && <Badge>{SPLIT_NAMES[film.split]}</Badge>}
        </span>
      </div>
      {isBinned ? (
        canMove && (
          <Button className={styles.restore} onClick={onMove}>
            <ArchiveRestore /> Restore
          </Button>
        )
      ) : (
        <div className={styles.tools}>
          <IconLink to={`${url}/compare`} label={`Compare recipes on ${film.name}`}>
            <Columns3 />
          </IconLink>
          {hasRole(project, "labeller") && (
            <DialogButton
              iconLabel={`Edit the name or weld of ${film.name}`}
              dialog={(close) => <EditFilm film={film} onClose={close} />}
            >
              <Pencil />
            </DialogButton>
          )}
          {canMove && (
            <IconButton label={`Move ${film.name} to the bin`} onClick={onMove}>
              <Trash2 />
            </IconButton>
          )}
        </div>
      )}
    </li>
  );
}

/** "Read and clean" is a finding, and must never look like "not read". */
function Reading({ film }: { film: Film }) {
  if (film.my_reading !== null) {
    return (
      <span className={styles.reading} style={{ color: "var(--colour-accent)" }}>
        <EyeOff /> Yours to read blind
      </span>
    );
  }
  const { title, colour, Icon } = FILM_STATES[film.state];
  const finding =
    film.label_count > 0 ? plural(film.label_count, "label") : film.is_read && "clean";
  return (
    <span className={styles.reading} style={{ color: colour }}>
      <Icon />
      {finding ? `${title}, ${finding}` : title}
    </span>
  );
}

function EditFilm({ film, onClose }: { film: Film; onClose: () => void }) {
  const refresh = useRefresh(projectKey(film.project));
  const saveEdits = useEdits({ name: film.name, weld: film.weld });
  const save = (value: FormValues) =>
    saveEdits({ name: value("name"), weld: value("weld") }, (body) =>
      changeFilm(film.id, body).then(refresh),
    );
  return (
    <FormDialog title="Edit film" submitLabel="Save" onSubmit={save} onClose={onClose}>
      <SignedNotice films={[film]} doing="change the weld id of" />
      <Field label="Name">
        <input name="name" autoComplete="off" defaultValue={film.name} required />
      </Field>
      <Field label="Weld" hint={WELD_HINT}>
        <input name="weld" autoComplete="off" defaultValue={film.weld} />
      </Field>
    </FormDialog>
  );
}
