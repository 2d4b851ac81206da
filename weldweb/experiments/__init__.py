"""Recipes, studies, runs, evaluations and the leaderboard."""
