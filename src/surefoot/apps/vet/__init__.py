"""Is this project well maintained? Code reads the facts and computes the level; a model explains it."""

from surefoot.launcher.commands import App

APP = App(
    summary="Judge how well a repository is maintained.",
    example="surefoot vet pallets/flask",
    flag="repos",
    flag_help="Add the tools of vet, to judge repositories.",
)
