"""The options that several commands have for a transformer."""

from argparse import ArgumentParser, ArgumentTypeError

from wordjury.encoders import ALL_LAYERS, POOLINGS, PRECISIONS

ENCODER_OPTIONS = ("layer", "pooling", "precision")


def add_encoder_options(parser: ArgumentParser, *, all_layers: bool = False) -> None:
    text = "a transformer's layer, from 0 for its embeddings"
    if all_layers:
        parser.add_argument("--layer", type=_layer_or_all, metavar="N", help=f"{text}; or all")
    else:
        parser.add_argument("--layer", type=int, metavar="N", help=text)
    text = "pool all of a transformer's tokens this way, and not as the model does"
    parser.add_argument("--pooling", choices=POOLINGS, help=text)
    text = "of a transformer's arithmetic (float32); bfloat16 can be faster, and moves scores"
    parser.add_argument("--precision", choices=PRECISIONS, help=text)


def _layer_or_all(text: str) -> int | str:
    if text == ALL_LAYERS:
        return text
    if not text.isdecimal():
        raise ArgumentTypeError(f"give a number from 0, or {ALL_LAYERS}")
    return int(text)
