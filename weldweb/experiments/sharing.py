"""A run as a model for other projects and installations, with the pictures that it has seen."""

from annotations.models import Snapshot, Split
from pipeline.detect.onnx.model import amended
from pipeline.detect.onnx.record import Frozen
from pipeline.errors import InputError
from pipeline.films.memory import Memory
from weldweb.experiments.detection import as_onnx
from weldweb.experiments.models import Run, Study
from weldweb.experiments.weights import open_weights
from weldweb.library.catalogue import Candidate, check_name, store, storing
from weldweb.library.files import memory_of
from weldweb.library.models import LibraryModel
from weldweb.library.seen_films import Progress, films_of_welds, refuse_seen_films, remember


def memory_of_run(run: Run) -> Memory:
    """The welds that it trained on and was chosen on, and those of the model it started from."""
    study, entries = run.study, run.study.snapshot.films
    trained_on, chosen_on = entries.filter(split=Split.TRAIN), entries.filter(split=Split.VAL)
    if run.fold is not None:
        trained_on, chosen_on = entries.exclude(group__in=study.folds[run.fold]), entries.none()
    own = remember(*(films_of_welds(each, study.project) for each in (trained_on, chosen_on)))
    return own | memory_of(study.start_from) if study.start_from else own


def refuse_seen_by_start(
    study: Study, snapshot: Snapshot, progress: Progress | None = None
) -> None:
    """A study can't be scored on what the model that it starts from has seen."""
    if model := study.start_from:
        name = f"{model.title}, from which the study starts,"
        held_out = [weld for fold in study.folds for weld in fold]
        refuse_seen_films(memory_of(model), name, snapshot, held_out, progress)


def portable_file(run: Run, frozen: Frozen | None) -> bytes:
    return amended(as_onnx(run, frozen), trained_on=memory_of_run(run).as_json())


def shared_model(run: Run) -> LibraryModel | None:
    """Once it was removed, its file may have come back as somebody's upload."""
    model = run.shared_as
    return model if model and model.is_listed and model.project_id == run.project_id else None


def share_run(run: Run, name: str, frozen: Frozen | None, author_id: int | None) -> LibraryModel:
    if not run.weights:
        raise InputError("Only a run that has finished training here can be shared.")
    _refuse_if_shared(run)
    check_name(name)
    with open_weights(run) as weights:
        candidate = Candidate.of(portable_file(run, frozen), weights.read())
    with storing():
        _refuse_if_shared(Run.objects.get(pk=run.pk))
        run.shared_as = store(candidate, name, author_id, run.study.project)
        run.save(update_fields=["shared_as"])
    return run.shared_as


def _refuse_if_shared(run: Run) -> None:
    if model := shared_model(run):
        raise InputError(f"Run {run.pk} is shared already, as {model.name!r}.")
