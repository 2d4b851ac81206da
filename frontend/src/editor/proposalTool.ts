import type { DefectClass } from "../api/types";
import { drawMarks, type Surface } from "../viewer/rendering/marks";
import type { Observable } from "../ui/observable";
import type { Overlay } from "../viewer/rendering/paneRenderer";
import type { FilmPointer, Tool } from "../viewer/controls/pointer";
import { boxAt } from "./boxGeometry";
import type { BoxTool } from "./boxTool";
import { captionedMark, labelMark } from "./labelOverlay";
import type { ProposalDeck } from "./proposalDeck";

/** Takes the clicks on a model's proposals, and leaves all else to the box tool. */
export function proposalTool(
  deck: ProposalDeck,
  tool: BoxTool,
  boxesShown: Observable<boolean>,
): Tool {
  const proposalAt = (pointer: FilmPointer | null) => {
    if (!pointer || pointer.ctrlKey || !boxesShown.get() || tool.proposer.isAt(pointer)) return;
    const { shown, editor } = deck;
    const smallest = boxAt([...editor.boxes, ...shown], pointer, pointer.scale);
    return shown.find((each) => each === smallest);
  };
  const click = (pointer: FilmPointer) => {
    const proposal = proposalAt(pointer);
    if (!proposal) {
      deck.choose(undefined);
      return tool.click(pointer);
    }
    tool.proposer.dismiss();
    if (pointer.shiftKey) deck.dismiss([proposal]);
    else if (proposal === deck.current) deck.accept([proposal]);
    else deck.choose(proposal);
  };
  return {
    click,
    hover: (pointer) => {
      const cursor = tool.hover(pointer);
      return proposalAt(pointer) ? "pointer" : cursor;
    },
    press: (from) => {
      const gesture = tool.press(from);
      if (!gesture) return null;
      const end = (dragged: boolean) => {
        if (dragged) {
          deck.choose(undefined);
          return gesture.end(true);
        }
        gesture.cancel();
        click(from);
      };
      return { ...gesture, end };
    },
  };
}

/** A model's proposals, dashed, under `labels`. */
export function withProposals(
  labels: Overlay,
  deck: ProposalDeck,
  classes: DefectClass[],
): Overlay {
  const draw = (surface: Surface) => {
    const { shown, current } = deck;
    // Zoomed out, the scores would hide the weld.
    const isClose = surface.camera.scale >= surface.pixelRatio;
    const marks = shown.map((proposal) => {
      const score = proposal.score.toFixed(2) + (proposal.is_speck ? " speck" : "");
      const mark =
        proposal === current
          ? captionedMark(proposal, classes, score)
          : { ...labelMark(proposal, classes), tag: isClose ? score : "" };
      return { ...mark, dashed: true };
    });
    if (marks.length > 0) drawMarks(surface, marks);
    labels.draw(surface);
  };
  return { draw, sources: [...new Set([...labels.sources, ...deck.sources])] };
}
