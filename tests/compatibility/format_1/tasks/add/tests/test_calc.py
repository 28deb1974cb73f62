from calc import add


def test_adds():
    assert add(2, 3) == 5


def test_keeps_signs():
    assert add(-2, 3) == 1
