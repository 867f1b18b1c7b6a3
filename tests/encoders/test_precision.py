"""The arithmetic: fast products give PyTorch's own numbers, and a lower precision is kept apart."""

import copy
import gc

import numpy as np
import pytest

import wordjury
from wordjury import InputError, load_model
from wordjury.encoders import loading

WORDS = ["bank", "riverbank", "the shore"]


@pytest.mark.parametrize("shape", [(1, 24), (5, 7, 24), (600, 24)])
@pytest.mark.parametrize("room", [0, 10_000])
def test_fast_products_equal_pytorchs_own(shape, room, monkeypatch):
    import torch

    from wordjury.encoders.products import use_fast_products

    monkeypatch.setattr("wordjury.encoders.products._MOST_PACKED_WEIGHTS", room)
    torch.manual_seed(0)
    plain = torch.nn.Sequential(torch.nn.Linear(24, 33), torch.nn.Linear(33, 5, bias=False))
    fast = copy.deepcopy(plain)
    use_fast_products(fast)
    with torch.inference_mode():
        for states in (torch.randn(shape), torch.randn(*shape, 2)[..., 0]):
            np.testing.assert_allclose(fast(states), plain(states), atol=1e-6)


@pytest.mark.parametrize("architecture", ["bert", "dense"])
def test_a_lower_precision_never_stands_in_for_the_usual_one(tiny, architecture):
    rough = wordjury.build("encoder", tiny(architecture), words=WORDS, precision="bfloat16")
    exact = wordjury.build("encoder", tiny(architecture), words=WORDS)
    again = wordjury.build("encoder", tiny(architecture), words=WORDS, precision="bfloat16")
    assert (exact.recipe["precision"], rough.recipe["precision"]) == ("float32", "bfloat16")
    assert 1e-4 < abs(exact.matrix - rough.matrix).max() < 0.2
    np.testing.assert_array_equal(again.matrix, rough.matrix)


def test_a_sentence_model_saved_in_half_precision_is_run_in_single(tiny, tmp_path):
    from sentence_transformers import SentenceTransformer

    theirs = SentenceTransformer(str(tiny("dense"))).bfloat16()
    theirs.save(str(tmp_path / "half"), create_model_card=False)
    found = load_model(tmp_path / "half").prepared_for(WORDS).matrix
    np.testing.assert_allclose(found, theirs.float().encode(WORDS), atol=1e-5)


def test_every_layers_result_names_a_lower_precision(run, tiny, pairs):
    found = run("evaluate", tiny("bert"), pairs, "--layer", "all", "--precision", "bfloat16")
    assert [one["precision"] for one in found] == ["bfloat16"] * 4
    assert found[1]["model"] == "bert, layer 1, bfloat16"


def test_a_saved_encoder_keeps_its_precision(hub, tiny, tmp_path):
    hub["lab/bert"] = tiny("bert")
    wordjury.save_model(load_model("hf:lab/bert", precision="bfloat16"), tmp_path / "saved.wjm")
    built = wordjury.build("encoder", load_model(tmp_path / "saved.wjm"), words=WORDS, layer=1)
    assert (built.recipe["layer"], built.recipe["precision"]) == (1, "bfloat16")


def test_another_precision_is_refused(tiny):
    with pytest.raises(InputError, match="float32 or bfloat16"):
        load_model(tiny("bert"), precision="int8")


def test_garbage_is_collected_again_after_a_load_that_fails():
    frozen = gc.get_freeze_count()
    with pytest.raises(InputError), loading():
        raise InputError("it cannot be loaded")
    assert gc.isenabled()
    assert bool(gc.get_freeze_count()) == bool(frozen)
