"""The task's BERTScore for `pairs` of {candidate, gold}, and the token ids that it gives `texts`.

`settings` are further arguments of `bert_score.score`.
"""

import json
import math
import sys

from bert_score import score
from bert_score.utils import get_tokenizer, lang2model, sent_encode

request = json.load(sys.stdin.buffer)
reply = {}

if "pairs" in request:
    candidates, golds = ([pair[side] for pair in request["pairs"]] for side in ("candidate", "gold"))
    columns = score(candidates, golds, lang="en", **request.get("settings", {}))
    reply["scores"] = [
        {name: None if math.isnan(value) else value for name, value in zip(("precision", "recall", "f1"), row)}
        for row in zip(*(column.tolist() for column in columns))
    ]

if "texts" in request:
    tokenizer = get_tokenizer(lang2model["en"])
    reply["ids"] = [sent_encode(tokenizer, text) for text in request["texts"]]

json.dump(reply, sys.stdout)
