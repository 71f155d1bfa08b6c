"""`vertex:`, Anthropic's models on Google's Vertex AI."""

import asyncio
import os
from functools import cache
from types import ModuleType
from typing import Any

from surefoot.core.errors import ModelError
from surefoot.models.base import Backend
from surefoot.models.model import Model
from surefoot.models.wire.cloud_messages import CloudBackend, setting

_PROJECT_VARIABLES = ("ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT")


def connect(model: Model) -> Backend:
    return VertexBackend(model)


class VertexBackend(CloudBackend):
    """An `api_key` is an access token. Without one, Google's application default credentials are used."""

    url_variable = "ANTHROPIC_VERTEX_BASE_URL"
    key_variables = ()
    region_variables = ("CLOUD_ML_REGION", "GOOGLE_CLOUD_LOCATION")
    price_list = "google"
    extra, needs = "vertex", "google.auth"
    sign_in = "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS."
    if_no_model = "Check its id, and that it is enabled for this project and region."
    _credentials: Any = None

    def usual_url(self) -> str:
        if self.region in ("us", "eu"):
            return f"https://aiplatform.{self.region}.rep.googleapis.com/v1"
        return f"https://{self.region}-aiplatform.googleapis.com/v1".replace("//global-", "//")

    async def check_settings(self) -> None:
        await super().check_settings()
        project = None
        if not self.endpoint.key:
            try:
                file = os.environ.get("GOOGLE_APPLICATION_CREDENTIALS")
                self._credentials, project = await asyncio.to_thread(_default_credentials, file)
            except Exception as error:
                raise self.not_signed_in(error) from None
        self._project = setting(self.model, "project", _PROJECT_VARIABLES) or project
        if not self._project:
            fix = f'Set {_PROJECT_VARIABLES[0]}, or Model(options={{"project": ...}}).'
            raise ModelError(f"{self.name}: there is no project. {fix}")

    def make_sdk(self, module: ModuleType, **settings: Any) -> Any:
        return module.AsyncAnthropicVertex(
            region=self.region,
            project_id=self._project,
            access_token=settings.pop("api_key"),
            credentials=self._credentials,
            open_telemetry=False,
            **settings,
        )


@cache
def _default_credentials(file: str | None) -> tuple[Any, str | None]:
    """Runs share them, or each would fetch a token of its own."""
    import google.auth

    return google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])
