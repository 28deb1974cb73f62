"""Finding a repository among the user's clones."""

from pathlib import Path


def find_clone(folder: Path, repo: str) -> Path | None:
    """`repo` is OWNER/NAME. The clone may be bare, and its folder's name may be in any case."""
    owner, _, name = repo.lower().partition("/")
    places = [*(f"{owner}{joint}{name}" for joint in ("/", "__", "_", "-")), name]
    found = {
        path.relative_to(folder).as_posix().lower().removesuffix(".git"): path
        for child in _folders(folder)
        for path in (child, *(_folders(child) if child.name.lower() == owner else ()))
    }
    candidates = [found[place] for place in places if place in found]
    if folder.resolve().name.lower().removesuffix(".git") in places:
        candidates.append(folder)
    return next((path.resolve() for path in candidates if _is_repository(path)), None)


def _folders(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/"))


def _is_repository(path: Path) -> bool:
    return (path / ".git").exists() or ((path / "HEAD").is_file() and (path / "objects").is_dir())
