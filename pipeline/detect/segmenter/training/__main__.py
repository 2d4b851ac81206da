"""Trains the segmenter that ships with weldweb."""

import argparse
from pathlib import Path
from statistics import fmean

from pipeline.detect.segmenter.inputs import NETWORK_FILE
from pipeline.detect.segmenter.training.learning import training
from pipeline.detect.segmenter.training.network import as_onnx

STEPS = 29_000
REPORT_STEPS = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=NETWORK_FILE)
    parser.add_argument("--start-from", type=Path, help="a file that this command wrote")
    options = parser.parse_args()
    losses = []
    steps = training(options.steps, options.seed, options.start_from)
    for step, (network, loss) in enumerate(steps, 1):
        losses.append(loss)
        if step % REPORT_STEPS == 0 or step == options.steps:
            print(f"Step {step}: loss {fmean(losses[-REPORT_STEPS:]):.3f}", flush=True)
            options.output.write_bytes(as_onnx(network))


if __name__ == "__main__":
    main()
