"""Saves a small random CLIP in `folder`, laid out as OpenAI's, and gives its vectors of images and texts."""

import json
from pathlib import Path

import torch
from image_encoders import job, processed, randomised, reply
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import CLIPConfig, CLIPImageProcessor, CLIPModel, CLIPTokenizerFast
from transformers.image_utils import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

folder = Path(job["folder"])


def save_tokenizer():
    """CLIP's vocabulary is every byte, within a word and at its end; the merges; and two markers."""
    learner = Tokenizer(models.BPE())
    learner.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    words = [word for text in job["texts"] for word in text.lower().split()]
    learner.train_from_iterator(words, trainers.BpeTrainer(vocab_size=600, end_of_word_suffix="</w>", show_progress=False))
    merges = json.loads(learner.to_str())["model"]["merges"]
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokens = [*letters, *(f"{letter}</w>" for letter in letters), *map("".join, merges)]
    tokens = dict.fromkeys([*tokens, "<|startoftext|>", "<|endoftext|>"])
    (folder / "vocab.json").write_text(json.dumps({token: index for index, token in enumerate(tokens)}))
    (folder / "merges.txt").write_text("\n".join(["#version: 0.2", *map(" ".join, merges)]), "utf8")
    tokenizer = CLIPTokenizerFast(str(folder / "vocab.json"), str(folder / "merges.txt"), model_max_length=77)
    tokenizer.save_pretrained(folder)
    return tokenizer


tokenizer = save_tokenizer()
config = CLIPConfig(
    # OpenAI's configuration has this wrong id for the end token.
    text_config={"vocab_size": len(tokenizer), "eos_token_id": 2, "hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 3},
    vision_config={"hidden_size": 48, "intermediate_size": 64, "num_hidden_layers": 2},
    projection_dim=24,
)
model = randomised(CLIPModel(config))
model.save_pretrained(folder)
sizes = {"size": 224, "crop_size": 224, "resample": 3, "image_mean": OPENAI_CLIP_MEAN, "image_std": OPENAI_CLIP_STD}
(folder / "preprocessor_config.json").write_text(json.dumps(sizes))

reply(
    images=[
        {"pixels": pixels, "vector": model.get_image_features(values)[0].tolist()}
        for pixels, values in processed(CLIPImageProcessor.from_pretrained(folder))
    ],
    texts=[
        {"ids": ids, "vector": model.get_text_features(torch.tensor([ids]))[0].tolist()}
        for ids in (tokenizer(text, truncation=True).input_ids for text in job["texts"])
    ],
)
