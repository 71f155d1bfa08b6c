"""surefoot with a tool that has side effects, so that the journal is synced to disk before every call."""

import with_surefoot


def build(url, model):
    return with_surefoot.build(url, model, effect="unsafe")
