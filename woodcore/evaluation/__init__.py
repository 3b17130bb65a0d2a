"""What a finished run scored on its test images."""
