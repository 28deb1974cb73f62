"""Environment variables, and the .env file that stands in for those that are not set."""

import os
import re
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from harness.config.parsing import read_text
from harness.errors import UsageError

REFERENCE = re.compile(r"\$\{([A-Za-z_]\w*)\}", re.ASCII)


@dataclass(frozen=True)
class Variables:
    """It holds no value, and puts none in os.environ, so no child process inherits one and none is sent to a worker."""

    env_file: Path | None = None

    def get(self, variable: str) -> str:
        """Empty if it is not set."""
        value = os.environ[variable] if variable in os.environ else self._in_file().get(variable)
        return (value or "").strip()

    def require(self, variable: str, config: str) -> str:
        if value := self.get(variable):
            return value
        needs = f"Configuration `{config}` needs the environment variable {variable}, which is not set."
        if variable in os.environ:
            raise UsageError(f"{needs} It is exported but empty, which overrides a .env. Give it a value, or unset it.")
        raise UsageError(
            f"{needs} Run `export {variable}=...`, add the line {variable}=... to {self.env_file or '.env'}, "
            "or name another variable in the config."
        )

    def _in_file(self) -> dict[str, str | None]:
        from dotenv.main import DotEnv

        # Some people's .env is a virtual environment.
        if not self.env_file or not self.env_file.exists() or self.env_file.is_dir():
            return {}
        # Unlike dotenv_values, this lets the environment win in a ${NAME} inside the file too.
        return DotEnv(None, StringIO(read_text(self.env_file)), override=False).dict()


ENVIRONMENT = Variables()
"""With no file behind it."""


def with_stand_ins(url: str) -> str:
    """A URL of the same shape with no ${NAME}, which can be checked before the variables are known."""
    plain = REFERENCE.sub(lambda found: "1" if found.start() else "https://host", url)
    if re.search(r"\$\{|^(\w+://)?[^/]*\$", plain):
        raise ValueError("a variable is written ${NAME}, with braces and no default.")
    return plain
