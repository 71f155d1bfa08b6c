"""Answering from passages: two small models pick the lines, and code quotes them."""
