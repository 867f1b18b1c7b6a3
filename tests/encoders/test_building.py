"""An encoder's vectors as a file, and inside the fused model."""

import numpy as np
import pytest

from tests.encoders.conftest import REVISION
from wordjury import InputError, build, load_model
from wordjury.builders import encoder
from wordjury.builders.fused.outside import read_other
from wordjury.progress import silent


@pytest.fixture(autouse=True)
def few_words(monkeypatch):
    monkeypatch.setattr(encoder, "FREQUENT_WORDS", 20)


@pytest.mark.parametrize("name", ["lab/bert", "hf:lab/bert"])
def test_the_command_takes_a_name_and_adds_a_standards_words(run, hub, tiny, tmp_path, name):
    hub["lab/bert"] = tiny("bert")
    gold, path = tmp_path / "gold.csv", tmp_path / "bert.wjm"
    gold.write_text("stimulus,synonym\nperspicacious,sharp witted\n")
    report = run("build", "encoder", name, "--layer", 1, "--keep", gold, "-o", path)
    assert (report["words"], report["dimensions"]) == (22, 16)
    assert (report["recipe"]["revision"], report["recipe"]["layer"]) == (REVISION, 1)
    pair = ("the", "sharp witted")
    expected = load_model("hf:lab/bert", layer=1).similarity(*pair)
    assert load_model(path).similarity(*pair) == expected


def test_the_command_encodes_as_many_frequent_words_as_are_asked_for(run, tiny, tmp_path):
    run("build", "encoder", tiny("bert"), "--frequent", 3, "-o", tmp_path / "bert.wjm")
    assert list(load_model(tmp_path / "bert.wjm").words) == ["the", "to", "and"]
    with pytest.raises(InputError, match="`frequent` must be positive"):
        build("encoder", tiny("bert"), frequent=0)


def test_words_in_unknown_characters_are_missing_and_not_each_others_synonyms(tiny):
    words = ["😀", "🚗", "\u200b", "car", " car", "", "word " * 999]
    model = build("encoder", tiny("bert"), words=words)
    assert model.retrievable().tolist() == [False, False, False, True, True]
    assert np.isnan(model.similarity("😀", "🚗"))
    assert "3 of 5 words" in model.notes[0]


def test_the_fused_model_takes_an_encoder_as_its_built_vectors(tiny):
    other, built = read_other(f"hf:{tiny('dense')}", silent), build("encoder", tiny("dense"))
    assert (other.words, other.recipe) == (built.words, built.recipe)
    np.testing.assert_array_equal(other.matrix, built.matrix)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"words": [" "]}, "no words"),
        ({"words": ["😀"]}, "none of the words"),
        ({"language": "tlh"}, "no word frequencies"),
    ],
)
def test_a_request_that_cannot_be_met_names_the_cause(tiny, options, cause):
    with pytest.raises(InputError, match=cause):
        build("encoder", tiny("bert"), **options)
