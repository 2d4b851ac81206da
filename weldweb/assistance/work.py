from weldweb.assistance.searching import search_films
from weldweb.assistance.teaching import rank_films

__all__ = ["rank_films", "search_films"]
