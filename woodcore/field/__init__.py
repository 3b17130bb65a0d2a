"""A model to take to the field: ONNX, with its rule and its card."""
