"""The real DINOv2's class token for each image."""

from image_encoders import processed, reply
from transformers import AutoImageProcessor, Dinov2Model

NAME = "facebook/dinov2-small"

model = Dinov2Model.from_pretrained(NAME)
reply(
    images=[
        {"pixels": pixels, "vector": model(values).pooler_output[0].tolist()}
        for pixels, values in processed(AutoImageProcessor.from_pretrained(NAME, use_fast=False))
    ]
)
