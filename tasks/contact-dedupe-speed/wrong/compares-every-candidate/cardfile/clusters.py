import heapq

from .groups import Groups
from .index import Index, keys
from .matcher import Matcher
from .model import Cluster, Link


def find_duplicates(contacts, matcher=None, keep_apart=()):
    """Clusters of two or more cards, in the book order of their first cards."""
    contacts = list(contacts)
    matcher = matcher or Matcher()
    groups = Groups(contacts, keep_apart)

    index = Index(matcher.settings)
    queue = []
    for j, contact in enumerate(contacts):
        filed, wanted = keys(contact, matcher.settings)
        queue.extend((-ceiling, i, j, matcher.compare(contacts[i], contact)) for i, ceiling in index.ceilings(wanted).items())
        index.add(j, filed)
    heapq.heapify(queue)

    # A pair waits at the most it could score, and is compared only if it still matters when its turn comes.
    applied = []
    while queue:
        rank, i, j, match = heapq.heappop(queue)
        if not groups.can_join(i, j):
            continue
        match = match or matcher.compare(contacts[i], contacts[j])
        if match and match.score < -rank:
            heapq.heappush(queue, (-match.score, i, j, match))
        elif match:
            groups.join(i, j)
            applied.append((i, Link(contacts[i].id, contacts[j].id, match.reason)))

    ids, links = {}, {}
    for i, contact in enumerate(contacts):
        ids.setdefault(groups.leader(i), []).append(contact.id)
    for i, link in applied:
        links.setdefault(groups.leader(i), []).append(link)
    return [Cluster(tuple(ids[leader]), tuple(links[leader])) for leader in sorted(links)]
