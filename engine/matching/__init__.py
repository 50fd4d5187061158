"""Finding values in text, however they are spelt."""
