"""Score word models against people's judgments, with no Django and no database.

    import wordjury

    [result] = wordjury.evaluate("vectors.txt", "simlex.csv")
    print(result["spearman"], result["ci"])

Each name is imported when it is first used, so that `import wordjury` costs nothing.
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wordjury.builders.methods import build as build
    from wordjury.data import STARTER as STARTER
    from wordjury.errors import InputError as InputError
    from wordjury.evaluation import compare_models as compare_models
    from wordjury.evaluation import evaluate as evaluate
    from wordjury.evaluation import summary_table as summary_table
    from wordjury.notebook import Gold as Gold
    from wordjury.notebook import analyse as analyse
    from wordjury.notebook import compare_standards as compare_standards
    from wordjury.notebook import gold_ratings as gold_ratings
    from wordjury.notebook import gold_recall as gold_recall
    from wordjury.notebook import gold_votes as gold_votes
    from wordjury.notebook import read_table as read_table
    from wordjury.scoreboard.benchmarking import benchmark as benchmark
    from wordjury.sources.catalogue import fetch as fetch
    from wordjury.spaces.export import export_word2vec as export_word2vec
    from wordjury.spaces.function import FunctionModel as FunctionModel
    from wordjury.spaces.model import Model as Model
    from wordjury.spaces.neighbours import neighbours as neighbours
    from wordjury.spaces.storage import load_model as load_model
    from wordjury.spaces.storage import save_model as save_model
    from wordjury.spaces.vectors import VectorModel as VectorModel
    from wordjury.standard_files import read_standard as read_standard
    from wordjury.standards import Standard as Standard
    from wordjury.standards.result import Result as Result
    from wordjury.tables.write.writer import write_table as write_table


@cache
def _modules() -> dict[str, str]:
    """The module of each public name, read from the imports above, which only type checkers run."""
    import ast
    from pathlib import Path

    source = ast.parse(Path(__file__).read_bytes())
    [imports] = [part.body for part in source.body if isinstance(part, ast.If)]
    return {
        line.names[0].name: str(line.module) for line in imports if isinstance(line, ast.ImportFrom)
    }


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name not in _modules():
        raise AttributeError(f"module 'wordjury' has no attribute {name!r}")
    return getattr(import_module(_modules()[name]), name)


def __dir__() -> list[str]:
    return sorted(_modules())
