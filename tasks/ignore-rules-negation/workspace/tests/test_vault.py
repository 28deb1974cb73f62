from stowage import MemoryTree, Vault


def test_negation_of_a_name():
    tree = MemoryTree({".stowignore": b"*.log\n!keep.log\n", "a.log": b"", "keep.log": b""})
    assert sorted(Vault(tree).backup()) == [".stowignore", "keep.log"]


def test_update_adds_a_file():
    vault = Vault(MemoryTree())
    vault.tree.write("a/b", b"1")
    assert list(vault.update(["a/b"])) == ["a/b"]
