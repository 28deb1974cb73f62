from .fields import full_birthday


class Groups:
    """The clusters formed so far, over positions in the book."""

    def __init__(self, contacts, keep_apart):
        position = {contact.id: i for i, contact in enumerate(contacts)}
        self._parent = list(range(len(contacts)))
        self._born = [full_birthday(contact) for contact in contacts]
        self._avoid = [set() for _ in contacts]
        for a, b in keep_apart:
            if a in position and b in position:
                self._avoid[position[a]].add(position[b])
                self._avoid[position[b]].add(position[a])

    def leader(self, i):
        while self._parent[i] != i:
            self._parent[i] = self._parent[self._parent[i]]
            i = self._parent[i]
        return i

    def can_join(self, i, j):
        i, j = self.leader(i), self.leader(j)
        if i == j or (self._born[i] and self._born[j] and self._born[i] != self._born[j]):
            return False
        return all(self.leader(other) != j for other in self._avoid[i])

    def join(self, i, j):
        i, j = sorted((self.leader(i), self.leader(j)))
        self._parent[j] = i
        self._born[i] = self._born[i] or self._born[j]
        self._avoid[i] |= self._avoid[j]
