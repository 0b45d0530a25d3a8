"""Sends recorded prompts through Inspect AI. Usage: python inspect_client.py URL RECORDING COUNT"""

import json
import sys
import tempfile

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageAssistant, ChatMessageSystem, ChatMessageUser, ContentImage, ContentText

url, path, count = sys.argv[1], sys.argv[2], int(sys.argv[3])
with open(path) as file:
    recording = json.load(file)
MESSAGES = {"system": ChatMessageSystem, "user": ChatMessageUser, "assistant": ChatMessageAssistant}


def content_of(content):
    if isinstance(content, str):
        return content
    return [
        ContentText(text=part["text"]) if "text" in part else ContentImage(image=recording["images"][part["image_url"]["url"]])
        for part in content
    ]


bodies = recording["bodies"][:: len(recording["bodies"]) // count]
samples = [Sample(input=[MESSAGES[m["role"]](content=content_of(m["content"])) for m in body["messages"]]) for body in bodies]
with tempfile.TemporaryDirectory() as logs:
    [log] = eval(
        Task(dataset=samples),
        model="openai-api/local/m",
        model_base_url=url,
        model_args={"api_key": "none"},
        max_connections=64,
        temperature=0,
        max_tokens=128,
        logprobs=True,
        log_dir=logs,
        display="none",
    )
    assert log.status == "success", log.error
