"""What is timed in a process of its own: `python scoring_runs.py NAME ARGS...`.

Every run imports only what it needs, so that the peers' Python can run this file too.
"""

import json
import sys
import time
from pathlib import Path

REPEATS = 5
DEPTH = 1000


def memory(name: str) -> int:
    """Bytes resident now (VmRSS) or at most (VmHWM). Linux only."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(name))


def timed(work, repeats=1):
    """The work's answer, its best times, and the memory that it added at its peak."""
    before, times = memory("VmRSS"), []
    for _ in range(repeats):
        start, cpu = time.perf_counter(), time.process_time()
        answer = work()
        times.append((time.perf_counter() - start, time.process_time() - cpu))
    seconds, cpu = map(min, zip(*times, strict=True))
    return {"answer": answer, "seconds": seconds, "cpu": cpu, "bytes": memory("VmHWM") - before}


def keyed_vectors(path):
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin"))


def gensim_pairs(path, pairs):
    import gensim  # noqa: F401

    reading = timed(lambda: keyed_vectors(path))
    vectors, reading["answer"] = reading["answer"], None
    spearman = vectors.evaluate_word_pairs(pairs)[1][0]
    reading["answer"] = float(vectors.vectors[::100].sum(dtype=float))
    return {"spearman": float(spearman), "reading": reading}


def gensim_table(path, analogies, *pairs):
    vectors = keyed_vectors(path)
    sections = vectors.evaluate_word_analogies(analogies)[1][:-1]
    return {
        "correct": [len(section["correct"]) for section in sections],
        "spearman": [float(vectors.evaluate_word_pairs(one)[1][0]) for one in pairs],
    }


def gensim_neighbours(path, word):
    return [found for found, _ in keyed_vectors(path).most_similar(word)]


def gensim_convert(path, output):
    vectors = keyed_vectors(path)
    save = vectors.save_word2vec_format if output.endswith(".txt") else vectors.save
    save(output)
    return len(vectors)


def wordjury_read(path):
    import pyarrow.compute  # noqa: F401

    from wordjury import load_model

    return timed(lambda: float(load_model(path).matrix[::100].sum(dtype=float)))


def judgments(synonyms):
    qrels = {}
    for line in Path(synonyms).read_text().splitlines()[1:]:
        stimulus, synonym = line.split(",")
        qrels.setdefault(stimulus, {})[synonym] = 1
    return qrels


def recall_by_trec_eval(qrels, run):
    import pytrec_eval

    found = pytrec_eval.RelevanceEvaluator(qrels, {"11pt_avg", "recall_100"}).evaluate(run)
    return sum(one["recall_100"] for one in found.values()) / len(found)


def gensim_eval1(path, synonyms):
    vectors, qrels = keyed_vectors(path), judgments(synonyms)
    vectors.fill_norms()

    def work():
        run = {word: dict(vectors.most_similar(word, topn=DEPTH)) for word in qrels}
        return recall_by_trec_eval(qrels, run)

    return timed(work)


def faiss_eval1(path, synonyms):
    """The search alone is timed, at the best of several block sizes."""
    import faiss

    vectors, qrels = keyed_vectors(path), judgments(synonyms)
    index = faiss.IndexFlatIP(vectors.vector_size)
    index.add(unit := vectors.get_normed_vectors())
    queries, runs = unit[[vectors.key_to_index[word] for word in qrels]], []
    for faiss.cvar.distance_compute_blas_database_bs in (1024, 4096, 16384):
        runs.append(timed(lambda: index.search(queries, DEPTH + 1)))
    best = min(runs, key=lambda run: run["seconds"])
    run = {
        word: {vectors.index_to_key[row]: score for row, score in zip(rows, scores, strict=True)}
        for word, scores, rows in zip(
            qrels, *(a[:, 1:].tolist() for a in best["answer"]), strict=True
        )
    }
    return best | {"answer": recall_by_trec_eval(qrels, run)}


def bare_product(path, synonyms):
    """Every stimulus times every word, in blocks, into one buffer, with nothing done after."""
    import numpy as np

    from wordjury import load_model

    model = load_model(path)
    queries = model.matrix[model.vocabulary.rows(judgments(synonyms))]
    scores = np.empty((500, len(model.words)), dtype=np.float32)

    def work():
        for block in np.split(queries, range(500, len(queries), 500)):
            np.matmul(block, model.matrix.T, out=scores[: len(block)])

    return timed(work, REPEATS)


def wordjury_eval1(path, synonyms):
    """Like the peers, it is timed with the model read and its words indexed."""
    from wordjury import evaluate, load_model, read_standard

    model, standard = load_model(path), read_standard(synonyms, language="en")
    return timed(lambda: evaluate(model, standard)[0]["recall_at_100"], REPEATS)


def wordjury_large(path, synonyms):
    from wordjury import evaluate

    return timed(lambda: evaluate(path, synonyms, language="en")[0].covered)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
