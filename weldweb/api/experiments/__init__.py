"""The endpoints for recipes, studies and their results."""
