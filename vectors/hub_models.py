"""Transformers that a researcher names on Hugging Face. A name here is never a server's folder."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError

from vectors import background
from vectors.models import NAME_LENGTH, Evaluation, StoredModel
from vectors.storing import file_for, store_model
from vectors.uploads import Uploads
from wordjury.encoders import ALL_LAYERS, HUB_NAME
from wordjury.progress import Progress
from wordjury_base import jobs
from wordjury_base.models import Job

if TYPE_CHECKING:
    from pandas import DataFrame

_BEFORE_THE_NAME = re.compile(r"^(hf:|https://huggingface\.co/)")


def clean_hub_name(text: str) -> str:
    name = _BEFORE_THE_NAME.sub("", text)
    if not HUB_NAME.fullmatch(name):
        raise ValidationError("Give a name on Hugging Face, such as google-bert/bert-base-uncased.")
    return name


def clean_layer(text: str) -> int | str | None:
    if re.fullmatch("[0-9]{1,4}", text):
        return int(text)
    if text.lower() not in ("", ALL_LAYERS):
        raise ValidationError("Give a number from 0, or “all”.")
    return text.lower() or None


def start_adding(user: Any, *, hub_name: str, **about: Any) -> Job:
    """`about` is `layer`, `score_now`, and the name, description and language to store it with."""
    arguments = {"owner": user.pk, "key": Uploads().key, "hub_name": hub_name}
    return jobs.start(run_adding, title=f"Add {hub_name}", user=user, **arguments, **about)


def run_adding(
    progress: Progress, *, owner: int, key: str, hub_name: str, score_now: bool, **about: Any
) -> str:
    user = get_user_model().objects.get(pk=owner)
    stored = list(_stored(progress, user, key, hub_name, **about))
    return background.finish_adding(progress, user, stored, score_now=score_now)


def _stored(
    progress: Progress,
    user: Any,
    key: str,
    hub_name: str,
    *,
    layer: int | str | None = None,
    name: str = "",
    **about: Any,
) -> Iterator[StoredModel]:
    """A model for each layer asked for. A job that is run again finds those that it stored."""
    from wordjury.encoders.hub import from_hub
    from wordjury.encoders.model import Encoder, with_layer

    progress("Downloading the model", None)
    whole = Encoder.of(from_hub(hub_name))
    for place, model in enumerate([whole] if layer is None else whole.at_layers(layer)):
        own_key, own_name = f"{key}-{place}", name
        if name and layer == ALL_LAYERS:
            own_name = with_layer(name[: NAME_LENGTH - 20], place)
        yield StoredModel.objects.filter(file=file_for(own_key)).first() or store_model(
            model, name=own_name, owner=user, key=own_key, progress=progress, **about
        )


def has_layers(model: StoredModel, user: Any) -> bool:
    """Whether some standard has results for more than one of this encoder's layers."""
    return model.kind == "encoder" and layer_scores(model, user)["standard"].duplicated().any()


def layer_scores(model: StoredModel, user: Any) -> "DataFrame":
    """The plain results of its owner's models that are layers of the same encoder."""
    from wordjury.encoders.layer_chart import layer_table

    results = (
        Evaluation.objects.visible_to(user)
        .filter(model__owner=model.owner, key="", summary__has_key="layer")
        .filter(summary__revision=str(model.recipe.get("revision")))
        .exclude(summary__has_key="pooling")
    )
    by_layer = {
        (result.standard_id, result.summary["layer"]): result
        for result in results.listed().order_by("pk")
    }
    return layer_table(result.figures for result in by_layer.values())
