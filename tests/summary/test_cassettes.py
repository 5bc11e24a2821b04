"""The requests that litellm sends, and the replies that it reads, replayed from tests/cassettes.

No hosted provider was ever called. The `scripted_*` cassettes came from tests/support/model_server.py, which answers
in each provider's shape: they show what narrator sends, not what the provider accepts. The `smollm2_*` cassettes came
from a real model, HuggingFaceTB/SmolLM2-135M-Instruct (Apache-2.0), run on loopback.

Bodies are matched, so after a change to the prompt record them again, with the `dev` extra:

    pytest tests/summary/test_cassettes.py --record-mode=rewrite
"""

import asyncio
import json

import pytest

from narrator.config.settings import SummarySettings
from narrator.summary import checks, prompts
from narrator.summary.calls import Call
from tests.summary.messages import NOT_PUSHED, TROUBLE, TROUBLE_BRIEFING
from tests.summary.test_checks import review
from tests.support.machine import CACHE, ROOT, module
from tests.support.model_server import INPUT_TOKENS, MODELS, OUTPUT_TOKENS, ModelServer

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pydantic")
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PATHS = {
    "anthropic": "/v1/messages",
    "openai": "/v1/chat/completions",
    "compatible": "/v1/chat/completions",
    "gemini": "/v1beta/models/gemini-3.5-flash-lite:generateContent",
    "ollama": "/api/chat",
}


@pytest.fixture
def vcr_cassette_dir():
    return str(ROOT / "tests" / "cassettes")


@pytest.fixture
def vcr_config():
    return {
        "match_on": ["method", "path", "body"],
        "filter_headers": ["authorization", "x-api-key", "x-goog-api-key"],
        "ignore_hosts": ["huggingface.co"],  # Where the small model comes from, when recording
    }


def call(settings, message):
    from narrator.summary.llm import Model

    instructions = prompts.instructions("summary", "English", 35)
    request = Call(instructions=instructions, text=message, max_tokens=210, key="made-up-key", limit_s=280)
    return asyncio.run(Model(SummarySettings(**settings)).ask(request))


def recorded_as(name, *values):
    return pytest.param(*values, marks=[pytest.mark.vcr, pytest.mark.default_cassette(f"{name}.yaml")], id=name)


@pytest.mark.parametrize("shape", [recorded_as(f"scripted_{shape}", shape) for shape in MODELS])
def test_a_scripted_reply_in_each_providers_shape(shape, vcr, record_mode):
    with ModelServer(TROUBLE_BRIEFING) as server:
        reply = call(server.settings(shape), TROUBLE)
    assert bool(server.requests) == (record_mode != "none")
    assert (reply.text, reply.input_tokens, reply.output_tokens) == (TROUBLE_BRIEFING, INPUT_TOKENS, OUTPUT_TOKENS)
    assert (reply.dollars > 0) == (shape in ("anthropic", "openai", "gemini"))
    (request,) = vcr.requests
    assert request.path == PATHS[shape] and "made-up-key" not in f"{request.uri} {request.headers} {request.body}"


def run_small_model(request):
    """The server's answer, in OpenAI's shape, with the model's own words and token counts."""
    module("torch")
    transformers = module("transformers")
    options = {"pretrained_model_name_or_path": SMALL_MODEL, "cache_dir": CACHE / "small-model"}
    tokenizer = transformers.AutoTokenizer.from_pretrained(**options)
    model = transformers.AutoModelForCausalLM.from_pretrained(**options, dtype="float32")
    prompt = tokenizer.apply_chat_template(request.json["messages"], add_generation_prompt=True, return_tensors="pt")
    length, limit = prompt["input_ids"].shape[1], request.json["max_tokens"]
    written = model.generate(**prompt, max_new_tokens=limit, do_sample=False)[0, length:]
    said = {"role": "assistant", "content": tokenizer.decode(written, skip_special_tokens=True)}
    choice = {"index": 0, "message": said, "finish_reason": "length" if len(written) == limit else "stop"}
    usage = {"prompt_tokens": length, "completion_tokens": len(written)}
    return json.dumps({"id": "0", "model": SMALL_MODEL, "choices": [choice], "usage": usage}).encode()


def small_models_briefing(message):
    with ModelServer() as server:
        server.body = run_small_model
        reply = call({**server.settings(), "model": SMALL_MODEL}, message)
    assert len(reply.text.split()) > 35  # A model this small only repeats the message
    return review(reply.text, message, is_cut_off=reply.is_cut_off)


@pytest.mark.vcr
@pytest.mark.default_cassette("smollm2_push.yaml")
def test_a_real_models_long_reply_is_shortened_around_its_bad_news():
    briefing = small_models_briefing(NOT_PUSHED)
    assert len(briefing.split()) <= 35 and "The push failed" in briefing and "<" not in briefing


@pytest.mark.vcr
@pytest.mark.default_cassette("smollm2_trouble.yaml")
def test_a_real_models_reply_that_cannot_be_shortened_is_refused():
    with pytest.raises(checks.Rejected, match="too long"):
        small_models_briefing(TROUBLE)
