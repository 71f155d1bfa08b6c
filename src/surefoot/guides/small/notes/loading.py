"""The two models that read passages. They are downloaded on first use."""

from surefoot.core.errors import ModelError
from surefoot.core.events import Notice
from surefoot.models.base import Emit
from surefoot.models.embedded.background import in_background
from surefoot.models.embedded.download import fetch_files
from surefoot.text.encoder import Encoder
from surefoot.text.readers import EXTRACTOR, RANKER, Extractor, Ranker

_loaded: dict[Encoder, tuple[Ranker, Extractor] | None] = {}


async def load(encoder: Encoder | None, emit: Emit) -> tuple[Ranker, Extractor] | None:
    if encoder is None or encoder in _loaded:
        return _loaded[encoder] if encoder else None

    def both(report: Emit) -> tuple[Ranker, Extractor]:
        return Ranker(fetch_files(*RANKER, report), encoder), Extractor(fetch_files(*EXTRACTOR, report))

    try:
        _loaded[encoder] = await in_background(both, emit)
    except (ModelError, OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "cause", str(error).partition(". ")[0])
        emit(Notice(text=f"{cause}. Without it, every answer from notes comes with a doubt."))
        _loaded[encoder] = None
    return _loaded[encoder]
