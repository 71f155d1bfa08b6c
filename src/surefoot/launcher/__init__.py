"""Running an agent from the command line: what the shared commands and the apps' own have in common."""
