"""A `base_url` with ${NAME} in it. A run stores it as written, since a variable may hold a secret."""

import hashlib
import re

from harness.config.endpoint import EndpointConfig
from harness.config.parsing import validate
from harness.config.variables import REFERENCE, Variables
from harness.errors import UsageError


def url_variables(endpoint: EndpointConfig) -> list[str]:
    return REFERENCE.findall(endpoint.base_url or "")


def with_address(name: str, endpoint: EndpointConfig, variables: Variables) -> EndpointConfig:
    """With the variables filled in. The result must not be stored."""
    if not (used := url_variables(endpoint)):
        return endpoint
    url = REFERENCE.sub(lambda found: variables.require(found[1], name), endpoint.base_url or "")
    source = f"Configuration `{name}`, with the value of {' and '.join(used)}"
    if REFERENCE.search(url):
        raise UsageError(f"{source}: `base_url` still has a ${{NAME}} in it. Give the variable its final value.")
    filled = validate(EndpointConfig, {**endpoint.model_dump(exclude_unset=True), "base_url": url}, source)
    try:
        filled.check_tier(name)
    except ValueError as error:
        raise UsageError(str(error)) from None
    return filled


def address_parts(endpoint: EndpointConfig, variables: Variables) -> dict[str, set[str]]:
    """For each variable, what an error may quote of it: all of it, the host, or a part of the path."""
    values = {variable: variables.get(variable).rstrip("/") for variable in url_variables(endpoint)}
    return {
        variable: {value, *re.split("[/:]", value), *re.split("[/:]", value.lower())}
        for variable, value in values.items()
    }


def address_checksum(endpoint: EndpointConfig, variables: Variables) -> str | None:
    """Long enough to notice a change, and too short to give a secret away. None if a variable is not set."""
    values = [variables.get(variable).rstrip("/") for variable in url_variables(endpoint)]
    return hashlib.sha256(repr(values).encode()).hexdigest()[:4] if values and all(values) else None
