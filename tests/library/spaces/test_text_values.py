import numpy as np
import pytest

from wordjury import InputError, VectorModel, export_word2vec, load_model
from wordjury.spaces import export


def test_text_that_is_written_on_several_threads_reads_back_exactly(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "_ROWS_AT_A_TIME", 7)
    matrix = np.random.default_rng(0).standard_normal((300, 6), dtype=np.float32)
    model = VectorModel([f"w{n}" for n in range(300)], matrix)
    model.matrix *= np.logspace(-12, 12, 300, dtype=np.float32)[:, None]
    export_word2vec(model, tmp_path / "v.txt")
    read = load_model(tmp_path / "v.txt")
    assert read.words == model.words
    assert np.array_equal(read.matrix, model.matrix)


def test_a_control_character_in_a_value_is_no_separator(tmp_path):
    (tmp_path / "v.txt").write_bytes(b"3 2\na 0.5 0.25\nb 0.5\x01 0.25\nc 0.5 0.75\n")
    with pytest.raises(InputError, match="not a number"):
        load_model(tmp_path / "v.txt")
