"""Two-step tasks on a real Ollama server, which these tests start, with the embedded model's weights."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import httpx2
import pytest

from surefoot import Agent, Model, tool
from surefoot.models.embedded.cache import recall

pytestmark = pytest.mark.live

WINDOW = 2_048  # The same for every request, or Ollama loads the model anew.
# Ollama takes a model's tool support, and the form of its calls, from the template.
WITH_TOOLS = """<|im_start|>system
{{ .System }}{{ if .Tools }}
You have access to the following tools:
<tools>[{{ range .Tools }}{{ . }}{{ end }}]</tools>
To call a tool, reply in exactly this format and with no other text:
<tool_call>[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call>{{ end }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
The tool returned: {{ .Content }}
Now answer my question in one plain sentence, without a tool.<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ if .ToolCalls }}<tool_call>[{{ range .ToolCalls -}}
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{- end }}]</tool_call>{{ else }}{{ .Content }}{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
"""
WITHOUT_TOOLS = """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


@tool(effect="read")
def get_stock(item: str) -> str:
    """Get the number of an item in stock."""
    return f"4817 {item} in stock"


@pytest.fixture(scope="module")
def ollama():
    program = os.environ.get("SUREFOOT_TEST_OLLAMA") or shutil.which("ollama")
    if not program:
        pytest.skip("Ollama is neither in SUREFOOT_TEST_OLLAMA nor on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        url = f"http://127.0.0.1:{free.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders would keep a copy of the weights.
        environment = os.environ | {
            "HOME": folder,
            "OLLAMA_HOST": url,
            "OLLAMA_MODELS": folder,
            "OLLAMA_CONTEXT_LENGTH": str(WINDOW),
            "OLLAMA_NO_CLOUD": "1",
        }
        if not recall("local"):
            Agent("local", home=folder).run("Hello")
        with subprocess.Popen([program, "serve"], env=environment) as server:
            try:
                wait_for(url)
                for name, source, template in [
                    ("plain", recall("local").file, WITHOUT_TOOLS),
                    ("calling", "plain", WITH_TOOLS),
                ]:
                    modelfile = Path(folder, "Modelfile")
                    modelfile.write_text(f'FROM {source}\nTEMPLATE """{template}"""\n')
                    subprocess.run([program, "create", name, "-f", modelfile], env=environment, check=True)
                yield url
            finally:
                server.terminate()


def wait_for(url):
    for _ in range(300):
        try:
            return httpx2.get(url, trust_env=False)
        except httpx2.TransportError:
            time.sleep(0.1)
    pytest.fail("Ollama did not start")


def agent_on(name, url):
    model = Model(name, base_url=url, context_window=WINDOW, max_output_tokens=80, options={"temperature": 0})
    return Agent(model, [get_stock], max_steps=4)


@pytest.mark.parametrize(
    ("name", "path", "cost"),
    [("ollama:calling", "", 0), ("openai-chat:calling", "/v1", None), ("ollama:plain", "", 0)],
    ids=["native", "v1", "guided"],
)
def test_model_calls_a_tool_and_answers_from_it(ollama, name, path, cost):
    run = agent_on(name, ollama + path).run("How many bolts are in stock?")

    assert run.status == "answered", run.reason
    assert (run.calls[0].name, run.calls[0].outcome, run.calls[0].recovered) == ("get_stock", "ok", False)
    assert "4817" in run.answer.replace(",", "")
    assert (run.usage.output_tokens > 0, run.cost_usd) == (True, cost)


def test_prompt_past_the_window_is_refused_and_not_cut(ollama):
    run = agent_on("ollama:calling", ollama).run("How many bolts are in stock? " * 1_000)

    assert run.status == "failed" and "too long" in run.reason


@pytest.mark.parametrize(
    ("name", "path", "told"),
    [
        ("ollama:absent", "", "ollama pull absent"),
        ("openai-chat:absent", "/v1", "unknown to the server"),
        ("openai-chat:plain", "/v1", "ollama:NAME"),
        ("openai-chat:calling", "", "often /v1"),
    ],
)
def test_wrong_name_or_address_gets_its_fix(ollama, name, path, told):
    assert told in agent_on(name, ollama + path).run("Hello").reason
