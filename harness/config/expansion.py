"""From the tables that people write, with [defaults] and `matrix`, to one whole table for each configuration."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from harness.config.endpoint import NOT_FOR_MOCK, OF_OUR_LOOP, EndpointConfig
from harness.config.gate import Gate, Thresholds
from harness.config.matrix import MAX_CONFIGS, SERVING_KEYS, Table, combinations, counterpart
from harness.config.parsing import Location, key_name
from harness.config.provider import CLOUD_KEYS, NO_PROVIDER, PROVIDERS, provider_name
from harness.errors import UsageError

_OF_A_PROVIDER = {"api", "base_url", "api_key_env", "headers_env", "prices", "standard_prices", "price_provider"}


@dataclass(frozen=True)
class _Origin:
    """Where a configuration's keys were written."""

    name: str
    from_matrix: Table
    from_defaults: Table


class Expansion:
    def __init__(self, written: Mapping[str, Any], source: str) -> None:
        self.table = dict(written)
        """The file, as it would be written without [defaults] and `matrix`."""
        self._source = source
        self._origins: dict[str, _Origin] = {}
        self._matrices: dict[str, dict[str, Table]] = {}
        self._rule_origins: dict[Location, str] = {}
        with self._in("defaults"):
            self._defaults = _checked_defaults(_take(self.table, "defaults", {}))
        with self._in("configs"):
            configs = self.table["configs"] = _take(self.table, "configs", {})
        if not _is_table_of_tables(configs):
            return  # validation says what is wrong
        self._configs: dict[str, Table] = {}
        for name, table in configs.items():
            self._add(name, dict(table))
        for name, table in self._configs.items():
            with self._in(f"configs.{self._origins[name].name}"):
                self._pair(name, table)
        self.table["configs"] = self._configs
        if self._matrices:
            with self._in("gate"):
                self.table["gate"] = self._gate(_take(self.table, "gate", {}))

    def locate(self, location: Location) -> tuple[Location, str]:
        """Where the user wrote what is at this place in `table`, and a sentence to add to an error about it."""
        if location[:2] == ("gate", "configs") and len(location) > 3:
            return ("gate", "configs", self._rule_origins.get(location[2:4], location[2]), *location[3:]), ""
        if len(location) < 2 or location[0] != "configs" or not (origin := self._origins.get(str(location[1]))):
            return location, ""
        keys = location[2:]
        if keys and keys[0] in origin.from_defaults:
            return ("defaults", *keys), ""
        if keys and keys[0] in origin.from_matrix:
            return ("configs", origin.name, "matrix", *keys), ""
        taken = ", ".join(f"`{key}`" for key in origin.from_defaults)
        return ("configs", origin.name, *keys), f" It takes {taken} from [defaults]." if taken and not keys else ""

    @contextmanager
    def _in(self, where: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise UsageError(f"{self._source}: in `{where}`: {error}") from None

    def _add(self, name: str, written: Table) -> None:
        members: dict[str, Table] = {name: {}}
        with self._in(f"configs.{name}.matrix"):
            if (matrix := _take(written, "matrix", None)) is not None:
                members = self._matrices[name] = combinations(name, matrix)
                if (size := sum(map(len, self._matrices.values()))) > MAX_CONFIGS:
                    raise ValueError(
                        f"the matrices make {size} configurations, and the limit is {MAX_CONFIGS}. List fewer values."
                    )
        with self._in(f"configs.{name}"):
            own = EndpointConfig.normalised(written)
            for member, values in members.items():
                if twice := [key for key in values if key in own]:
                    raise ValueError(f"`{twice[0]}` is set both here and in `matrix`. Remove one.")
                if member in self._configs:
                    raise ValueError(f"`configs.{self._origins[member].name}` also gives `{member}`. Rename one table.")
                taken = _defaults_for(own | values, self._defaults)
                self._configs[member], self._origins[member] = taken | own | values, _Origin(name, values, taken)

    def _pair(self, name: str, table: Table) -> None:
        """`same_model_as` pools outcomes, so it must never join the different models of a matrix."""
        other, origin = table.get("same_model_as"), self._origins[name]
        if not isinstance(other, str) or "same_model_as" in origin.from_matrix:
            return
        if other in self._matrices and other not in self._configs:
            if other == origin.name and not origin.from_matrix.keys() & SERVING_KEYS:
                raise ValueError("`same_model_as` names this matrix, which has no `tier` or `transport`. Remove it.")
            if not (found := counterpart(table, self._matrices[other])):
                raise ValueError(
                    f"`same_model_as` names the matrix `{other}`, where none has the values of `{name}`. "
                    "Give both the same values, or name one configuration."
                )
            table["same_model_as"] = None if found == name else found
        elif varied := [key for key in origin.from_matrix if key not in SERVING_KEYS and self._varies(origin, key)]:
            raise ValueError(
                f"`same_model_as` would make every `{varied[0]}` of the matrix one model. "
                "Name a matrix with the same values, or write these as separate tables."
            )
        elif other == name and (origin.from_matrix or "same_model_as" in origin.from_defaults):
            table["same_model_as"] = None

    def _varies(self, origin: _Origin, key: str) -> bool:
        return any(values[key] != origin.from_matrix[key] for values in self._matrices[origin.name].values())

    def _members(self, name: Any) -> list[Any]:
        is_matrix = isinstance(name, str) and name in self._matrices and name not in self._configs
        return list(self._matrices[name]) if is_matrix else [name]

    def _gate(self, written: Any) -> Any:
        """A rule for a matrix is a rule for each of its configurations. One's own rule wins."""
        if not isinstance(written, Mapping):
            return written
        gate = Gate.normalised(written)
        if isinstance(only := gate.get("only"), list):
            gate["only"] = [member for name in only for member in self._members(name)]
        if isinstance(pairs := gate.get("not_worse_than"), Mapping):
            each = {one: other for name, other in pairs.items() for one in self._members(name) if one != other}
            gate["not_worse_than"] = each | {name: pairs[name] for name in pairs if self._members(name) == [name]}
        if _is_table_of_tables(tables := gate.get("configs", {})):
            gate["configs"] = {}
            for name in sorted(tables, key=lambda name: name in self._configs):
                rules = Thresholds.normalised(tables[name])
                for member in self._members(name):
                    gate["configs"].setdefault(member, {}).update(rules)
                    self._rule_origins |= {(member, key): name for key in rules}
        return gate


def _take(table: Table, key: str, default: Any) -> Any:
    """Removes the key, however it is spelt."""
    spellings = [written for written in table if key_name(written) == key]
    if len(spellings) > 1:
        raise ValueError(f"`{key}` is set twice, in two spellings. Remove one.")
    return table.pop(spellings[0]) if spellings else default


def _is_table_of_tables(value: Any) -> bool:
    return isinstance(value, Mapping) and all(isinstance(table, Mapping) for table in value.values())


def _checked_defaults(defaults: Any) -> Table:
    if not isinstance(defaults, Mapping):
        raise ValueError("it should be a table, written [defaults].")
    if own := [key for key in map(key_name, defaults) if key in ("route", "matrix")]:
        raise ValueError(f"`{own[0]}` cannot be a default. Put it under [configs.NAME].")
    return EndpointConfig.normalised(defaults)


def _defaults_for(own: Table, defaults: Table) -> Table:
    """Those that the configuration does not set, and that apply to its kind."""
    if "route" in own:
        return {}
    skipped = set(own)
    if "mock" in own or ("mock" in defaults and own.keys().isdisjoint(NOT_FOR_MOCK)):
        skipped.update(NOT_FOR_MOCK)
    else:
        skipped.add("mock")
    skipped.update(_of_another_provider(own, defaults, is_mock="mock" in own or "mock" not in skipped))
    if key_name(str((defaults | own).get("agent", "builtin"))) != "builtin":
        skipped.update(OF_OUR_LOOP)
    if "agent" in own and own["agent"] != defaults.get("agent"):
        skipped.add("agent_path")
    return {key: value for key, value in defaults.items() if key not in skipped}


def _of_another_provider(own: Table, defaults: Table, *, is_mock: bool) -> set[str]:
    """Taking these would send one vendor's key to another, or give a cloud's key to what has no use for it."""
    name, skipped = provider_name(defaults.get("provider")), set()
    provider = PROVIDERS.get(name, NO_PROVIDER)
    if "provider" in own and provider_name(own["provider"]) != name:
        skipped |= _OF_A_PROVIDER | (CLOUD_KEYS.keys() if "provider" in defaults else set())
        provider = PROVIDERS.get(provider_name(own["provider"]), NO_PROVIDER)
    elif "provider" not in own and "base_url" in own and provider.has_address_and_key:
        skipped.add("provider")
        provider = NO_PROVIDER
    return skipped | (CLOUD_KEYS.keys() - (provider.cloud.keys if provider.cloud and not is_mock else ()))
