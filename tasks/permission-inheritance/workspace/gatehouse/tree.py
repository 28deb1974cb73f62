from .errors import AccessError, AlreadyExists, NotFound


class Node:
    def __init__(self, name, parent):
        self.name = name
        self.parent = parent
        self.children = {}
        self.sealed = False

    @property
    def path(self):
        return "/" + "/".join(node.name for node in reversed(list(self.lineage())) if node.parent)

    def lineage(self):
        """This node, then its ancestors."""
        node = self
        while node:
            yield node
            node = node.parent

    def walk(self):
        """This node, then everything below it."""
        yield self
        for name in sorted(self.children):
            yield from self.children[name].walk()


class Tree:
    def __init__(self):
        self.root = Node("", None)

    def find(self, path):
        node = self.root
        for name in filter(None, path.split("/")):
            if name not in node.children:
                raise NotFound(path)
            node = node.children[name]
        return node

    def create(self, path):
        parent_path, _, name = path.rstrip("/").rpartition("/")
        parent = self.find(parent_path)
        if not name or name in parent.children:
            raise AlreadyExists(path)
        parent.children[name] = Node(name, parent)

    def move(self, node, parent):
        if node in parent.lineage():
            raise AccessError("cannot move a resource into itself")
        if node.name in parent.children:
            raise AlreadyExists(node.name)
        del node.parent.children[node.name]
        parent.children[node.name] = node
        node.parent = parent
