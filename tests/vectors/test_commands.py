import json
import subprocess
import sys

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from tests.vectors import examples
from wordjury import evaluate


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.txt").write_bytes(examples.vector_file())
    (tmp_path / "noisy.txt").write_bytes(examples.vector_file(noise=3))
    for name in ("pairs", "synonyms", "questions"):
        getattr(examples, name)().to_csv(f"{name}.csv", index=False)

    def run(line):
        call_command(*line.split())
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in line else out

    return run


def test_evaluate_gives_the_keys_of_each_kind(run):
    similarity, synonyms, choice = run(
        "evaluate good.txt pairs.csv synonyms.csv questions.csv --json"
    )
    common = {"kind", "items", "covered", "ci"}
    assert similarity.keys() >= common | {"spearman", "spearman_all", "pearson", "p_value"}
    assert synonyms.keys() >= common | {"eval1", "eval1_all", "r_max"}
    assert choice.keys() >= common | {"accuracy"}
    assert similarity["spearman"] == pytest.approx(
        evaluate(examples.vectors(), "pairs.csv")[0].score
    )
    assert (synonyms["r_max"], choice["accuracy"]) == (1, 1)


def test_evaluate_compares_and_writes_tables_and_runs(run, tmp_path):
    files = "-o scores.csv --items items.csv --trec runs"
    out = run(f"evaluate good.txt pairs.csv synonyms.csv --against noisy.txt {files}")
    assert out.count("good less noisy") == 2
    assert pd.read_csv("scores.csv")["model"].tolist() == ["good", "good", "noisy", "noisy"]
    assert len(pd.read_csv("items.csv")) == 2 * (80 + 10)
    assert (tmp_path / "runs" / "good.synonyms.run").read_text().count("\n") == 10 * 39


def test_an_output_never_replaces_an_input(run, tmp_path):
    before = (tmp_path / "pairs.csv").read_bytes()
    for line in ("evaluate good.txt pairs.csv -o pairs.csv", "convert good.txt -o good.txt"):
        with pytest.raises(CommandError, match="would replace"):
            run(line)
    assert (tmp_path / "pairs.csv").read_bytes() == before


def test_a_converted_model_has_the_same_neighbours(run):
    run("convert good.txt -o good.wjm")
    run("convert good.wjm -o back.bin.gz")
    found = [
        run(f"neighbours {name} gem --json") for name in ("good.txt", "good.wjm", "back.bin.gz")
    ]
    assert found[0] == found[1] == found[2]
    assert {row["word"] for row in found[0][:3]} == {"jewel", "stone", "diamond"}


def test_bad_input_is_one_message_with_the_file_and_the_line(run, tmp_path):
    (tmp_path / "cut.txt").write_bytes(examples.vector_file()[:-40])
    line = [sys.executable, "-m", "wordjury_site", "evaluate", "cut.txt", "pairs.csv", "--json"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "cut.txt, line 41: " in done.stderr


def test_wordnets_dictionary_vectors_agree_with_gensim_on_simlex(run, shared, tmp_path):
    from gensim.models import KeyedVectors

    from wordjury import build, export_word2vec

    model = build("dictionary", shared / "lexicon/wordnet-3.0.zip", frequent=5000, dimensions=30)
    export_word2vec(model, "real.bin")
    simlex = shared / "similarity/SimLex-999.txt"
    pairs = pd.read_csv(simlex, sep="\t")[["word1", "word2", "SimLex999"]]
    pairs.to_csv("simlex.tsv", sep="\t", header=False, index=False)
    theirs = KeyedVectors.load_word2vec_format("real.bin", binary=True)
    pearson, spearman, _ = theirs.evaluate_word_pairs("simlex.tsv")
    [ours] = run(f"evaluate real.bin {simlex} --json")
    assert (ours["pearson"], ours["spearman"]) == pytest.approx((pearson[0], spearman[0]), abs=1e-4)


def test_trec_files_need_a_depth(run):
    with pytest.raises(CommandError, match="--depth must be positive"):
        run("evaluate good.txt synonyms.csv --trec runs --depth 0")
