import type { DefectClass, Schemas } from "../api/types";
import { contains, grown, type Point, type Rect } from "../viewer/geometry";
import { Observable } from "../ui/observable";
import type { FilmPointer } from "../viewer/controls/pointer";
import type { Editor } from "./editor";

type Polarity = "black" | "white";
type ClassPolarity = Pick<DefectClass, "id" | "polarity">;

export type Proposal =
  | { kind: "box"; rect: Rect; polarity: Polarity; classId: number }
  | { kind: "none"; message: string };

/** In screen pixels, so that a second click finds a tiny pore's box. */
const REACH_PX = 4;

/** Asks for the box of the defect at a point, and holds it until it is accepted or dismissed. */
export class Proposer {
  readonly state = new Observable<Proposal | null>(null);
  #asked: Point | null = null;

  constructor(
    private readonly editor: Editor,
    private readonly classes: readonly ClassPolarity[],
    private readonly ask: (point: Point) => Promise<Schemas["Proposal"]>,
  ) {}

  async propose({ x, y }: Point): Promise<void> {
    this.dismiss();
    const { film, nextClassId } = this.editor;
    if (nextClassId === null || x < 0 || y < 0 || x >= film.width || y >= film.height) return;
    const asked = (this.#asked = { x, y });
    let proposal: Proposal = { kind: "none", message: "Nothing stands out there." };
    try {
      const { box, polarity } = await this.ask(asked);
      if (box && polarity) {
        proposal = {
          kind: "box",
          rect: box,
          polarity,
          classId: this.#classFor(polarity, nextClassId),
        };
      }
    } catch {
      proposal = { kind: "none", message: "The server gave no proposal." };
    }
    if (asked === this.#asked) this.state.set(proposal);
  }

  isAt(pointer: FilmPointer): boolean {
    const proposal = this.state.get();
    return (
      proposal?.kind === "box" && contains(grown(proposal.rect, REACH_PX / pointer.scale), pointer)
    );
  }

  /** A class that is chosen while a proposal shows overrules the one that its polarity gave. */
  reclass(classId: number | null): void {
    const proposal = this.state.get();
    if (proposal?.kind === "box" && classId !== null) this.state.set({ ...proposal, classId });
    else this.dismiss();
  }

  accept(): void {
    const proposal = this.state.get();
    this.dismiss();
    if (proposal?.kind === "box") this.editor.add(proposal.rect, proposal.classId);
  }

  dismiss(): void {
    this.#asked = null;
    this.state.set(null);
  }

  #classFor(polarity: Polarity, currentId: number): number {
    const fitting = [polarity, "unknown"].flatMap((wanted) =>
      this.classes.filter((each) => each.polarity === wanted),
    );
    return fitting.some(({ id }) => id === currentId) ? currentId : (fitting[0]?.id ?? currentId);
  }
}
