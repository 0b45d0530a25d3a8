"""Saves a small random BLIP-2 in `folder`, in shards, and gives the mean of its query outputs.

Each image goes with the first text, and each text with the first image.
"""

import torch
from image_encoders import job, processed, randomised, reply
from transformers import AutoTokenizer, BertTokenizer, Blip2Config, Blip2ForImageTextRetrieval, BlipImageProcessor

folder = job["folder"]

# The tokenizer and the processor are made as transformers' conversion script made those of the real model.
slow = BertTokenizer.from_pretrained("google-bert/bert-base-uncased")
slow.add_special_tokens({"bos_token": "[DEC]"})
slow.save_pretrained(folder)
processor = BlipImageProcessor(size={"height": 224, "width": 224})
processor.save_pretrained(folder)
config = Blip2Config(
    vision_config={"hidden_size": 48, "intermediate_size": 64, "num_hidden_layers": 2},
    qformer_config={"vocab_size": len(slow), "use_qformer_text_input": True, "hidden_size": 36, "intermediate_size": 40, "num_hidden_layers": 3},
)
model = randomised(Blip2ForImageTextRetrieval(config))
model.save_pretrained(folder, max_shard_size="300KB")


def joint(values, ids):
    ids = torch.tensor([ids])
    states = model(values, ids, torch.ones_like(ids), use_image_text_matching_head=True).text_embeds
    return states[0, : config.num_query_tokens].mean(0).tolist()


images = list(processed(processor))
tokenizer = AutoTokenizer.from_pretrained(folder)
texts = [tokenizer(text, truncation=True).input_ids for text in job["texts"]]
reply(
    images=[{"pixels": pixels, "vector": joint(values, texts[0])} for pixels, values in images],
    texts=[{"ids": ids, "vector": joint(images[0][1], ids)} for ids in texts],
)
