from django.apps import AppConfig


class InspectionConfig(AppConfig):
    name = "weldweb.inspection"

    def ready(self) -> None:
        from annotations.models.films import films_changed
        from weldweb.inspection.filing import follow_films

        films_changed.connect(follow_films)
