import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

import { useProject } from "../../api/project";
import type { Film } from "../../api/types";
import { SimulatedBadge } from "../../ui/Badge";
import { IconButton } from "../../ui/Button";
import styles from "../Room.module.css";
import type { FilmSteps } from "./useFilmSteps";

interface FilmBarProps {
  film: Film;
  steps: FilmSteps;
  children: ReactNode;
}

/** Which film this is, the way to its neighbours, and the page's own controls. */
export function FilmBar({ film, steps, children }: FilmBarProps) {
  const project = useProject();
  return (
    <div className={styles.filmBar}>
      <nav className={styles.steps} aria-label="Films">
        <IconButton label="Previous film (P)" disabled={!steps.previous} onClick={steps.previous}>
          <ChevronLeft />
        </IconButton>
        <span className={styles.count}>{steps.position}</span>
        <IconButton label="Next film (N)" disabled={!steps.next} onClick={steps.next}>
          <ChevronRight />
        </IconButton>
      </nav>
      <div className={styles.title}>
        <h1 className="truncate" title={film.name}>
          {film.name}
        </h1>
        {/* A simulated project is already marked in the bar above. */}
        {film.simulated && !project.simulated && <SimulatedBadge />}
      </div>
      {children}
    </div>
  );
}
