"""The stages and languages that have templates, and the stage that an account is at."""

LANGUAGES = ("en", "de", "fr", "es")
COURTESY = "courtesy"
LADDER = ("gentle", "friendly", "direct", "firm", "urgent")
STAGES = (COURTESY, *LADDER)


def stage_for(days_overdue: int, reminders: int, has_just_paid: bool) -> str:
    """`gentle` is reached only when the owner asks for it."""
    steps = (days_overdue >= 21) + (days_overdue >= 60) + reminders
    return LADDER[1 + max(min(steps, 3) - has_just_paid, 0)]


def shifted(stage: str, steps: int) -> str:
    """A softer stage for a negative number, and a firmer one for a positive."""
    if stage not in LADDER:
        return stage
    return LADDER[min(max(LADDER.index(stage) + steps, 0), len(LADDER) - 1)]
