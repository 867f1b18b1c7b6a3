"""Made-up models and standards of the papers' size, stored and scored on one another."""

import json

import numpy as np
import pandas as pd
from django.contrib.auth.models import User

from benchmarks.importing import import_standard
from vectors.models import Comparison, ResultTable
from vectors.scoring import score
from vectors.storing import store_model
from wordjury import VectorModel
from wordjury_base import researchers, tokens

WORDS = [f"word{n}" for n in range(9000)]
_TRUTH = np.random.default_rng(0).normal(size=(len(WORDS), 50))


def large_model(words):
    matrix = np.random.default_rng(0).standard_normal((words, 300), np.float32)
    return VectorModel([f"word{n}" for n in range(words)], matrix)


def fill(models, standards, large_words):
    """Prints, as JSON, how to sign in and which rows the pages show.

    Four standards are scored. The others repeat their tables and get copies of their results.
    """
    password = researchers.give_password("researcher")
    user = User.objects.get()
    tables = [_pairs(3000), _synonyms(), _pairs(999), _questions()]
    stored = [
        import_standard(tables[n % 4], name=f"Standard {n}", owner=user, language="en")
        for n in range(standards)
    ]
    for number in range(models):
        model = store_model(_model(number), name=f"Model {number}", owner=user)
        for standard in stored[:4]:
            score(model, standard)
    for number, standard in enumerate(stored[4:]):
        _copy_results(stored[number % 4], standard)
    large = store_model(large_model(large_words), name="Large", owner=user)
    rated, voted = (model.evaluations.get(standard=one).pk for one in stored[:2])
    about = {"password": password, "token": tokens.issue(user, "perf"), "large": large.pk}
    about |= {"model": model.pk, "rated": stored[0].pk, "voted": stored[1].pk}
    print(json.dumps(about | {"rated_result": rated, "voted_result": voted}))


def _model(number):
    """Each is a little worse than the one before, and lacks words of its own."""
    random = np.random.default_rng(number + 1)
    matrix = _TRUTH + random.normal(0, 0.3 + 0.03 * number, _TRUTH.shape)
    known = np.flatnonzero(random.random(len(WORDS)) > 0.01 * (number % 5))
    return VectorModel([WORDS[n] for n in known], matrix[known].astype(np.float32))


def _pairs(count):
    first, second = np.arange(count), np.arange(count) + count
    scores = (_TRUTH[first] * _TRUTH[second]).sum(axis=1).round(2)
    words = np.array(WORDS)
    return pd.DataFrame({"word1": words[first], "word2": words[second], "score": scores})


def _nearest(stimuli, count):
    closeness = _TRUTH[:stimuli] @ _TRUTH[stimuli:].T
    return np.argsort(-closeness)[:, :count] + stimuli


def _synonyms():
    rows = [(WORDS[n], WORDS[one]) for n, near in enumerate(_nearest(200, 12)) for one in near]
    return pd.DataFrame(rows, columns=["stimulus", "synonym"])


def _questions():
    answers = _nearest(80, 40)[:, -1]
    rows = [[WORDS[one] for one in (n, answers[n], n + 1, n + 2, n + 3)] for n in range(80)]
    return pd.DataFrame(rows, columns=["stimulus", "answer", "option1", "option2", "option3"])


def _copy_results(source, target):
    copies = {}
    for result in source.evaluations.order_by("pk"):
        old, tables = result.pk, list(result.tables.values_list("name", "data"))
        result.pk, result.standard = None, target
        result.save(force_insert=True)
        copies[old] = result
        for name, data in tables:
            ResultTable.objects.create(result=result, name=name, data=data)
    comparisons = list(Comparison.objects.filter(first__standard=source))
    for one in comparisons:
        one.pk, one.first, one.second = None, copies[one.first_id], copies[one.second_id]
    Comparison.objects.bulk_create(comparisons)
