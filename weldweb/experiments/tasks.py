from weldweb.experiments.contrast import survey_contrast
from weldweb.experiments.counting import count_snapshot
from weldweb.experiments.evaluation import evaluate_run
from weldweb.experiments.library_scoring import search_with_model
from weldweb.experiments.preprocessing import preprocess_film
from weldweb.experiments.rescoring import search_snapshot
from weldweb.experiments.study_pictures import preprocess_study
from weldweb.experiments.training import train_run

__all__ = [
    "count_snapshot",
    "evaluate_run",
    "preprocess_film",
    "preprocess_study",
    "search_snapshot",
    "search_with_model",
    "survey_contrast",
    "train_run",
]
