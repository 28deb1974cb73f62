from .catalog import Catalog
from .errors import Unresolvable
from .finder import Finder
from .lock import build_lock
from .pruning import DeadEnds
from .requirements import Requirement, canonical
from .state import ROOT, State
from .versions import Version


class Resolver:
    def __init__(self, index):
        self._catalog = Catalog(index)
        self._dead_ends = DeadEnds(self._catalog)

    def resolve(self, requirements, previous=None):
        """Lock `requirements`. `previous` maps names to the versions in the last lock."""
        requirements = list(requirements)
        locked = {canonical(name): Version.parse(text) for name, text in (previous or {}).items()}
        state = State(self._catalog)
        for text in requirements:
            state.require(ROOT, Requirement.parse(text))
        if not self._search(state, Finder(self._catalog, locked)):
            raise Unresolvable(requirements)
        return build_lock(state)

    def _search(self, state, finder):
        undecided = state.undecided()
        if not undecided:
            return True
        name = min(undecided, key=lambda n: (len(finder.candidates(state, n)), n))
        for release in finder.candidates(state, name):
            if release in self._dead_ends:
                continue
            state.pin(release)
            viable = state.consistent() and not self._dead_ends.inspect(release)
            if viable and self._search(state, finder):
                return True
            state.unpin(name)
        return False
