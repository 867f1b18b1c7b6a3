"""A transformer's files: from Hugging Face at one revision, or in a folder."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from wordjury.encoders import HUB_NAME, is_encoder_folder
from wordjury.errors import InputError
from wordjury.extras import how_to_install
from wordjury.sources.files import describe

# For `from_pretrained`, over whatever a model's own settings say. With `weights_only`, PyTorch
# reads tensors from a pickle and runs nothing. Kernels and attention can name code on the Hub.
SAFELY: dict[str, Any] = {
    "trust_remote_code": False,
    "weights_only": True,
    "use_kernels": False,
    "allow_all_kernels": False,
    "attn_implementation": None,
}

SCHEME = "hf:"
_SETTINGS = ["*.json", "*.txt", "*.model", "*.spm", "*.codes", "*.jinja"]
_OTHER_COPIES = ["onnx/*", "openvino/*", "coreml/*", "checkpoint*/*"]
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")  # In the order of preference.
_HALF_PRECISION = ("float16", "bfloat16")
_WEIGHTLESS_STEPS = ("Pooling", "Normalize", "Dropout")
_STEP = re.compile(r"sentence_transformers(\.[a-z_]+)*\.([A-Z]\w+)")
# This publisher converts others' models to ONNX without training them.
_CONVERTER = "Xenova/"


@dataclass(frozen=True)
class Step:
    """One module of a Sentence Transformers model."""

    kind: str
    path: str


@dataclass(frozen=True)
class Source:
    """`revision` is a commit on the Hub, and a hash of the files for a folder."""

    name: str
    folder: Path
    revision: str
    on_hub: bool = True
    notes: tuple[str, ...] = ()

    @cached_property
    def steps(self) -> list[Step]:
        """Those of a Sentence Transformers model; none for any other."""
        listed = self.folder / "modules.json"
        if not listed.exists():
            return []
        with blaming(self.name, "its modules.json cannot be used"):
            return [self._step(one["type"], one["path"]) for one in json.loads(listed.read_bytes())]

    def _step(self, type: str, path: str) -> Step:
        if not (known := _STEP.fullmatch(type)):
            raise own_code(self.name)
        if Path(path).is_absolute() or ".." in Path(path).parts:
            raise ValueError(f"{path} lies outside the model")
        return Step(known[2], path)

    @property
    def network_folder(self) -> Path | None:
        """Where the transformer is. A Sentence Transformers model of static vectors has none."""
        if not self.steps:
            return self.folder
        return self.folder / self.steps[0].path if self.steps[0].kind == "Transformer" else None


def locate(name: str | os.PathLike[str]) -> Source:
    """A folder if there is one of that name, else a model on the Hub. `hf:` may go before it."""
    name = os.fspath(name).removeprefix(SCHEME)
    if name and Path(name).expanduser().is_dir():
        return _from_folder(Path(name).expanduser())
    if not HUB_NAME.fullmatch(name) or Path(name).exists():
        raise InputError("this is neither a folder nor a model's name on Hugging Face", file=name)
    return from_hub(name)


def from_hub(name: str) -> Source:
    """Download the model unless it is in Hugging Face's cache. The name is never a folder's."""
    require_extra()
    if not (parts := HUB_NAME.fullmatch(name)):
        raise InputError("this is not a model's name on Hugging Face", file=name)
    repository = parts["repository"]
    with blaming(name, "Hugging Face did not give such a model"):
        folder = _download(repository, parts["revision"], _SETTINGS)
    source = Source(repository, folder, folder.name)
    if repository.startswith(_CONVERTER) and (original := _original(source)):
        note = f"{repository} is an ONNX copy of {original}, which was used instead"
        return replace(from_hub(original), notes=(note,))
    for path in _weighted_paths(source):
        _download_weights(source, path)
    return _checked(source)


def has_extra() -> bool:
    return all(map(find_spec, ("torch", "transformers", "sentence_transformers")))


def require_extra() -> None:
    if not has_extra():
        raise InputError(f"transformers need the encoder extra: {how_to_install('encoder')}")


def own_code(name: str) -> InputError:
    return InputError("it needs code of its own, which Wordjury never runs", file=name)


@contextmanager
def blaming(name: str, cause: str) -> Iterator[None]:
    """The errors of the Hub, transformers and PyTorch have no base class but `Exception`."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if "trust_remote_code" in str(error):
            raise own_code(name) from error
        if "weights_only" in str(error):
            cause = "its weights are a pickle that holds more than tensors, and could run code"
            raise InputError(cause, file=name) from error
        detail = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(f"{cause} ({detail})", file=name) from error


def _from_folder(folder: Path) -> Source:
    require_extra()
    source = _checked(Source(folder.resolve().name, folder, "", on_hub=False))
    places = {folder, *(folder / step.path for step in source.steps)}
    files = {
        file for place in places for one in (*_SETTINGS, *_WEIGHTS) for file in place.glob(one)
    }
    hashes = [describe(file) for file in sorted(files)]
    return replace(source, revision=hashlib.sha256(json.dumps(hashes).encode()).hexdigest())


def _download(repository: str, revision: str | None, patterns: list[str], **how: Any) -> Any:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    wanted = {"allow_patterns": patterns, "ignore_patterns": _OTHER_COPIES}
    found = snapshot_download(repository, revision=revision, **wanted, **how)
    return Path(found) if isinstance(found, str) else found


def _weighted_paths(source: Source) -> list[str]:
    return [step.path for step in source.steps if step.kind not in _WEIGHTLESS_STEPS] or [""]


def _download_weights(source: Source, path: str) -> None:
    """One copy of the weights, where a repository may have them in several formats."""
    at_hand = [pattern for pattern in _WEIGHTS if any((source.folder / path).glob(pattern))]
    with blaming(source.name, "its weights could not be downloaded"):
        for pattern in at_hand or _WEIGHTS:
            patterns = [Path(path, pattern).as_posix()]
            if not at_hand:
                listed = _download(source.name, source.revision, patterns, dry_run=True)
                size = sum(file.file_size for file in listed)
                _check_size(source.name, size * _widening(source.folder / path))
            _download(source.name, source.revision, patterns)
            if any((source.folder / path).glob(pattern)):
                return


def _widening(folder: Path) -> int:
    """Weights that are stored in half precision are run in single, and take twice the room."""
    config = folder / "config.json"
    settings = json.loads(config.read_bytes()) if config.is_file() else {}
    return 2 if settings.get("dtype", settings.get("torch_dtype")) in _HALF_PRECISION else 1


def _check_size(name: str, size: int) -> None:
    import psutil

    memory = psutil.virtual_memory().total
    if size > memory:
        cause = f"its weights take {size / 1e9:,.0f} GB, and this machine has {memory / 1e9:,.0f}"
        raise InputError(f"{cause} GB of memory", file=name)


def _checked(source: Source) -> Source:
    if not is_encoder_folder(source.folder):
        raise InputError("it has no config.json, so it is no transformer", file=source.name)
    folder = source.folder / _weighted_paths(source)[0]
    if not any(file for pattern in _WEIGHTS for file in folder.glob(pattern)):
        raise InputError(
            "it has neither model.safetensors nor pytorch_model.bin. If it is a copy in another "
            "format, such as ONNX or GGUF, name the original",
            file=source.name,
        )
    return source


def _original(source: Source) -> str | None:
    """The one model that a copy's card names as its base."""
    from huggingface_hub import metadata_load

    with blaming(source.name, "its model card cannot be read"):
        card = _download(source.name, source.revision, ["README.md"]) / "README.md"
        base = (metadata_load(card) or {}).get("base_model") if card.is_file() else None
    if isinstance(base, list) and len(base) == 1:
        [base] = base
    return base if isinstance(base, str) and not base.startswith(_CONVERTER) else None
