"""Is this project well maintained? Code reads the facts and computes the level; a model explains it."""
