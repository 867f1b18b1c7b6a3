"""A stored model as a download."""

from django.http import Http404, HttpResponseBase

from vectors.models import StoredModel
from wordjury_base.downloads import file_response, stream_response


def model_response(model: StoredModel, format: str) -> HttpResponseBase:
    """`wjm` is the saved format; `bin` and `txt` are word2vec's, for dense vectors."""
    from wordjury.spaces.export import word2vec_chunks

    name = f"{model.name}.{format}"
    if not model.path.is_file():
        raise Http404("The model's file is missing from the data folder.")
    if format == "wjm":
        return file_response(model.path, name)
    if format not in ("bin", "txt") or not model.exportable:
        raise Http404("The model has no such form.")
    return stream_response(word2vec_chunks(model.load(), binary=format == "bin"), name)
