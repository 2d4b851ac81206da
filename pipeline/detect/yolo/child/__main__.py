"""Runs one pickled job, and sends back its result or the reason it failed."""

import pickle
import sys
import traceback
from pathlib import Path

from pipeline.detect.yolo.child.channel import send
from pipeline.detect.yolo.child.conversion import convert
from pipeline.detect.yolo.child.export import as_onnx
from pipeline.detect.yolo.child.failures import explain
from pipeline.detect.yolo.child.inspection import inspect
from pipeline.detect.yolo.child.training import run_training
from pipeline.detect.yolo.messages import (
    ConversionJob,
    Failed,
    Finished,
    InspectionJob,
    Job,
    TrainingJob,
)


def main() -> None:
    job: Job = pickle.loads(Path(sys.argv[1]).read_bytes())
    try:
        if isinstance(job, TrainingJob):
            send(Finished(run_training(job, send)))
        elif isinstance(job, ConversionJob):
            send(Finished(convert(job.weights)))
        elif isinstance(job, InspectionJob):
            send(Finished(inspect(job)))
        else:
            send(Finished(as_onnx(job.weights)))
    except Exception as error:
        traceback.print_exc()
        send(Failed(explain(error)))


if __name__ == "__main__":
    main()
