"""`bedrock:`, Anthropic's models on Amazon Bedrock."""

from types import ModuleType
from typing import Any

from surefoot.models.base import Backend
from surefoot.models.model import Model
from surefoot.models.wire.aws_stream import EventStreamDecoder
from surefoot.models.wire.cloud_messages import CloudBackend


def connect(model: Model) -> Backend:
    return BedrockBackend(model)


class BedrockBackend(CloudBackend):
    url_variable = "ANTHROPIC_BEDROCK_BASE_URL"
    key_variables = ("AWS_BEARER_TOKEN_BEDROCK",)
    region_variables = ("AWS_REGION", "AWS_DEFAULT_REGION")
    price_list = "aws"
    extra, needs = "bedrock", "boto3"
    decoder = EventStreamDecoder
    sign_in = "Set AWS_BEARER_TOKEN_BEDROCK, AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
    if_no_model = "Check its id, or that of its inference profile, in this region's list of models."

    def usual_url(self) -> str:
        return f"https://bedrock-runtime.{self.region}.amazonaws.com"

    def make_sdk(self, module: ModuleType, **settings: Any) -> Any:
        return module.AsyncAnthropicBedrock(aws_region=self.region, open_telemetry=False, **settings)
