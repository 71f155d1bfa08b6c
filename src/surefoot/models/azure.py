"""`azure:`, a deployment on Azure OpenAI. Its v1 API is the Responses API, with OpenAI's own client."""

import os
import re

from surefoot.core.errors import ModelError
from surefoot.models.base import Backend
from surefoot.models.model import Model
from surefoot.models.openai_responses import ResponsesBackend
from surefoot.models.wire.endpoint import Endpoint, parse_address


def connect(model: Model) -> Backend:
    return AzureBackend(model)


class AzureBackend(ResponsesBackend):
    url_variable = "AZURE_OPENAI_ENDPOINT"
    key_variables = ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN")
    default_url = ""
    price_list = "azure"
    if_no_model = "Name a deployment of this resource, as azure:DEPLOYMENT."

    def locate(self, model: Model) -> Endpoint:
        """The portal shows the resource's address alone, or with the path and version of an older API."""
        url = parse_address(model.base_url or os.environ.get(self.url_variable) or "")
        if url.host:
            root = re.sub(r"/openai(/.*)?$", "", url.path.rstrip("/"))
            url = url.copy_with(path=f"{root}/openai/v1").copy_remove_param("api-version")
        return self.endpoint_at(url, model)

    async def check_settings(self) -> None:
        if not (self.model.base_url or os.environ.get(self.url_variable)):
            raise ModelError(f"{self.name}: there is no address. Set {self.url_variable} to the resource's.")
        await super().check_settings()
