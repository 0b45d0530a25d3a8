"""The task's ROUGE for `pairs` of (candidate, gold), and its stemmer's result for `words`."""

import json
import sys

from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

request = json.load(sys.stdin.buffer)
scorer = RougeScorer(["rouge1", "rougeL"], use_stemmer=True)
stemmer = PorterStemmer()


def scores(candidate, gold):
    return {
        name: {"precision": score.precision, "recall": score.recall, "f1": score.fmeasure}
        for name, score in scorer.score(gold, candidate).items()
    }


json.dump(
    {
        "scores": [scores(*pair) for pair in request.get("pairs", [])],
        "stems": [stemmer.stem(word) for word in request.get("words", [])],
    },
    sys.stdout,
)
