"""What the references of the image encoders share. Each reads {folder, images, texts} from standard input."""

import base64
import json
import sys
from functools import partial

import numpy as np
import torch
from PIL import Image

torch.set_grad_enabled(False)
job = json.load(sys.stdin)


def randomised(model):
    """Fresh models have zero biases and tiny weights, which would hide a layer that is left out."""
    torch.manual_seed(0)
    for name, tensor in model.named_parameters():
        if tensor.dim() <= 1:
            is_gain = "norm" in name.lower() and name.endswith("weight")
            tensor.normal_(1 if is_gain else 0, 0.2)
        else:
            is_table = "embedding" in name and "patch" not in name or name == "query_tokens"
            tensor.normal_(0, 0.5 if is_table else tensor[0].numel() ** -0.5)
    return model.eval()


def processed(processor):
    """For each image file: the bytes that the model sees, in base64, and the model's input."""
    # Left to guess, a processor takes an image that is one pixel high to have one channel.
    process = partial(processor, input_data_format="channels_last")
    for path in job["images"]:
        image = Image.open(path)
        plain = process(image, do_rescale=False, do_normalize=False, data_format="channels_last")
        pixels = base64.b64encode(np.uint8(plain.pixel_values[0]).tobytes()).decode()
        yield pixels, process(image, return_tensors="pt").pixel_values


def reply(**fields):
    json.dump(fields, sys.stdout)
