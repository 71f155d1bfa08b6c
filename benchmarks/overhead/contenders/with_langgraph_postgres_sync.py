"""The same, but each checkpoint is stored before the next step begins, as surefoot's records are."""

import with_langgraph_postgres


def build(url, model):
    return with_langgraph_postgres.build(url, model, durability="sync")
