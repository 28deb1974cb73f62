from .groups import Groups
from .matcher import Matcher
from .model import Cluster, Link


def find_duplicates(contacts, matcher=None, keep_apart=()):
    """Clusters of two or more cards, in the book order of their first cards."""
    contacts = list(contacts)
    matcher = matcher or Matcher()
    groups = Groups(contacts, keep_apart)

    matches = []
    for i, earlier in enumerate(contacts):
        for j in range(i + 1, len(contacts)):
            match = matcher.compare(earlier, contacts[j])
            if match:
                matches.append((-match.score, i, j, match.reason))

    applied = []
    for _, i, j, reason in sorted(matches):
        if groups.can_join(i, j):
            groups.join(i, j)
            applied.append((i, Link(contacts[i].id, contacts[j].id, reason)))

    clusters = []
    for leader in range(len(contacts)):
        ids = tuple(contact.id for i, contact in enumerate(contacts) if groups.leader(i) == leader)
        if len(ids) > 1:
            clusters.append(Cluster(ids, tuple(link for i, link in applied if groups.leader(i) == leader)))
    return clusters
