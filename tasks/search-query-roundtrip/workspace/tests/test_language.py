from sift import matches, parse, simplify, to_text


def test_printing():
    assert to_text(parse(r"""path:'C:\\a "b"' tag='x\\y'""")) == r'path:"C:\\a \"b\"" AND tag=x\y'


def test_simplify():
    assert to_text(simplify(parse("a (A NOT NOT b)"))) == "a AND b"


def test_matches():
    assert matches(parse("tag=draft NOT title:old"), {"tag": ["x", "Draft"]})
