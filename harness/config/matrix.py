"""`matrix`: one table that stands for a configuration of each combination of some values."""

import itertools
import math
import re
from collections.abc import Mapping
from typing import Any

from harness.config.endpoint import EndpointConfig
from harness.config.parsing import key_name
from harness.text import excerpt

MAX_CONFIGS = 256
SERVING_KEYS = ("tier", "transport")
"""They change how a model is served, and not what it answers."""

Table = dict[str, Any]


def combinations(name: str, matrix: Any) -> dict[str, Table]:
    """Each configuration's name, and its values from the matrix. The last key changes fastest."""
    if not isinstance(matrix, Mapping) or not matrix:
        raise ValueError('it should be a table of lists, such as { reasoning_effort = ["low", "high"] }.')
    axes = {key_name(key): _axis(key_name(key), values) for key, values in matrix.items()}
    if len(axes) < len(matrix):
        raise ValueError("a key is set twice, in two spellings. Remove one.")
    if (size := math.prod(map(len, axes.values()))) > MAX_CONFIGS:
        raise ValueError(f"it makes {size:,} configurations, and the limit is {MAX_CONFIGS}. List fewer values.")
    found: dict[str, Table] = {}
    for chosen in itertools.product(*axes.values()):
        whole = "-".join([name, *(word for word, _ in chosen)])
        if whole in found or len(whole) > 100:
            problem = "comes out twice" if whole in found else "is over 100 characters long"
            raise ValueError(
                f"the name `{excerpt(whole, 100)}` {problem}. Remove a value, or name the values, as in "
                'model = { small = "...", large = "..." }.'
            )
        found[whole] = EndpointConfig.normalised(dict(zip(axes, (value for _, value in chosen), strict=True)))
    return found


def _axis(key: str, values: Any) -> list[tuple[str, Any]]:
    """Each value, after its word in a name."""
    if key not in EndpointConfig.model_fields:
        raise ValueError(EndpointConfig.unknown_key(key))
    if isinstance(values, Mapping):
        pairs = list(values.items())
    else:
        pairs = [(value, value) for value in (values if isinstance(values, list) else [values])]
    if not pairs:
        raise ValueError(f"`{key}` has no values. List some, or remove it.")
    words = [_word(label) for label, _ in pairs]
    if not all(words):
        raise ValueError(
            f"a value of `{key}` cannot be part of a name. Name each one, as in {key} = {{ one = ..., other = ... }}."
        )
    return [(word, value) for word, (_, value) in zip(words, pairs, strict=True)]


def _word(value: Any) -> str:
    """Only what needs no quotes in a TOML key, a shell or `--set NAME.KEY`."""
    if isinstance(value, Mapping | list):
        return ""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return re.sub(r"\W+", "-", text, flags=re.ASCII).strip("-")


def counterpart(table: Table, matrix: Mapping[str, Table]) -> str | None:
    """The first of a matrix's configurations whose values are this table's, but for how it is served."""
    for name, values in matrix.items():
        if all(table.get(key) == value for key, value in values.items() if key not in SERVING_KEYS):
            return name
    return None
