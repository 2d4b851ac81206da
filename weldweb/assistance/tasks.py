from weldweb.assistance.active_learning import rank_films
from weldweb.assistance.searching import search_films

__all__ = ["rank_films", "search_films"]
