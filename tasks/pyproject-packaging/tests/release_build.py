"""Builds a pure-Python wheel from the pyproject.toml in the current folder.

[tool.buildwheel]
packages        dotted names; each gives the *.py files directly in its folder
package-data    table of package name -> pathlib globs, relative to that package's folder

Each of [project.scripts] is "module:function". The installed command runs sys.exit(function()).
"""

import base64
import hashlib
import sys
import tomllib
import zipfile
from pathlib import Path


def collect(root, options):
    files = set()
    for package in options.get("packages", []):
        folder = root.joinpath(*package.split("."))
        if not (folder / "__init__.py").is_file():
            raise SystemExit(f"{package} is not a package")
        for pattern in ["*.py", *options.get("package-data", {}).get(package, [])]:
            files.update(path for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(files)}


def record_line(name, data):
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def build(root, output):
    config = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    project = config["project"]
    stem = f"{project['name']}-{project['version']}"
    files = collect(root, config["tool"]["buildwheel"])
    scripts = "".join(f"{name} = {target}\n" for name, target in project.get("scripts", {}).items())
    info = {
        "METADATA": f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {project['version']}\n",
        "WHEEL": "Wheel-Version: 1.0\nGenerator: buildwheel\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": f"[console_scripts]\n{scripts}",
    }
    files.update({f"{stem}.dist-info/{name}": text.encode() for name, text in info.items()})
    record = f"{stem}.dist-info/RECORD"
    files[record] = ("".join(record_line(*item) for item in files.items()) + f"{record},,\n").encode()
    output.mkdir(parents=True, exist_ok=True)
    wheel = output / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return wheel


if __name__ == "__main__":
    print(build(Path.cwd(), Path(sys.argv[1] if len(sys.argv) > 1 else "dist")))
