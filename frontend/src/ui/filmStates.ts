import {
  BadgeCheck,
  Check,
  CircleDashed,
  type LucideIcon,
  Reply,
  Send,
  TriangleAlert,
} from "lucide-react";

import type { Film } from "../api/types";

type FilmState = Film["state"];

/** In the order that a film passes through them. */
export const FILM_STATES: Record<FilmState, { title: string; colour: string; Icon: LucideIcon }> = {
  unread: { title: "Not read", colour: "var(--colour-warning)", Icon: CircleDashed },
  read: { title: "Read", colour: "var(--colour-muted)", Icon: Check },
  submitted: { title: "Submitted", colour: "var(--colour-accent)", Icon: Send },
  sent_back: { title: "Sent back", colour: "var(--colour-danger)", Icon: Reply },
  approved: { title: "Approved", colour: "var(--colour-good)", Icon: BadgeCheck },
  withdrawn: { title: "Approval withdrawn", colour: "#d3a5e0", Icon: TriangleAlert },
};

export const STATE_ORDER = Object.keys(FILM_STATES) as FilmState[];
