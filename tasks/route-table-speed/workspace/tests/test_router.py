from waypost import Found, NotAllowed, Redirect, Router


def test_resolve():
    router, inner = Router(), Router()
    router.mount("api", "/{tenant}", inner)
    inner.add("user", "/users/{id:int}")
    assert router.resolve("GET", "/t1/users/7") == Found("api:user", {"tenant": "t1", "id": 7})
    assert router.resolve("PUT", "/t1/users/7") == NotAllowed(("GET", "HEAD"))
    assert router.resolve("GET", "/t1/users/7/") == Redirect("/t1/users/7")
