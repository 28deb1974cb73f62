class DecisionCache:
    def __init__(self):
        self._by_user = {}
        self.hits = 0
        self.misses = 0

    def lookup(self, user, action, node, compute):
        answers = self._by_user.setdefault(user, {})
        if (action, node) in answers:
            self.hits += 1
        else:
            self.misses += 1
            answers[action, node] = compute()
        return answers[action, node]

    def gained(self, users):
        """These users may have more access than before."""
        self._drop(users, lambda node, allowed: not allowed)

    def lost(self, users):
        """These users may have less access than before."""
        self._drop(users, lambda node, allowed: allowed)

    def forget_users(self, users):
        for user in users:
            self._by_user.pop(user, None)

    def forget_subtree(self, top):
        nodes = set(top.walk())
        self._drop(list(self._by_user), lambda node, allowed: node in nodes)

    def _drop(self, users, stale):
        for user in users:
            answers = self._by_user.get(user, {})
            for key in [key for key, allowed in answers.items() if stale(key[1], allowed)]:
                del answers[key]
