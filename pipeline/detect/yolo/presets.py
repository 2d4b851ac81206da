"""How much to train, and on what. Amounts are steps, so a busy machine gives the same model."""

from dataclasses import dataclass
from pathlib import Path

STARTER_WEIGHTS = Path(__file__).with_name("starter.pt")


@dataclass(frozen=True)
class Preset:
    description: str
    estimated_seconds: float | None
    """One run on two idle cores. None where that is hours or more."""
    model: str
    """One of our networks, or the name of one of Ultralytics' yaml files."""
    tile_px: int
    batch: int
    epochs: int
    steps_per_epoch: int
    validation_tiles: int
    """Validation films are scored after each epoch until they add up to this many tiles."""
    learning_rate: float = 0.004
    from_starter: bool = True
    """Start from the network that was trained on simulated films, not from random weights."""
    coarse: bool = True
    """Learn and find large defects at a second, coarser scale."""
    turns: bool = True
    """Turn crops to any angle, unless direction is what tells two classes apart."""
    flips: int = 4
    """The most mirror images of a film that are averaged when it is searched."""
    resize_region: bool = False
    """Stretch the weld region to one tile, instead of cutting the film into many."""

    @property
    def steps(self) -> int:
        return self.epochs * self.steps_per_epoch


PRESETS: dict[str, Preset] = {
    "smoke": Preset(
        description="A few seconds of training, to check that everything runs.",
        estimated_seconds=15,
        model="weld-small",
        tile_px=128,
        batch=4,
        epochs=2,
        steps_per_epoch=20,
        validation_tiles=50,
    ),
    "demo": Preset(
        description="A minute or two without a GPU: enough to find the clearer defects.",
        estimated_seconds=80,
        model="weld-small",
        tile_px=128,
        batch=16,
        epochs=5,
        steps_per_epoch=100,
        validation_tiles=300,
    ),
    "quick": Preset(
        description="About five minutes without a GPU: a small network on tiles of the films.",
        estimated_seconds=300,
        model="weld-small",
        tile_px=128,
        batch=16,
        epochs=8,
        steps_per_epoch=250,
        validation_tiles=1000,
    ),
    "thorough": Preset(
        description="A wider network on larger tiles, for a GPU or several hours without one.",
        estimated_seconds=None,
        model="weld-medium",
        tile_px=192,
        batch=16,
        epochs=40,
        steps_per_epoch=400,
        validation_tiles=5000,
        learning_rate=0.003,
        from_starter=False,
    ),
    "paper": Preset(
        description="The paper's protocol: the weld region resized to 1280×1280. Needs a GPU.",
        estimated_seconds=None,
        model="yolov5s.yaml",
        tile_px=1280,
        batch=4,
        epochs=100,
        steps_per_epoch=100,
        validation_tiles=200,
        learning_rate=0.002,
        from_starter=False,
        coarse=False,
        turns=False,
        flips=1,
        resize_region=True,
    ),
}
