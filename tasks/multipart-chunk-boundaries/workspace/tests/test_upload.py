from intake import MemoryStore, Upload


def test_field_and_file():
    store = MemoryStore()
    upload = Upload("sep", store)
    upload.feed(
        b'--sep\r\nContent-Disposition: form-data; name="note"\r\n\r\none\r\ntwo\r\n'
        b'--sep\r\nContent-Disposition: form-data; name="f"; filename="a.bin"\r\n\r\n\x00\x01\r\n--sep--\r\n'
    )
    form = upload.finish()
    assert form.fields == [("note", "one\ntwo")]
    assert store.read(form.files[0].key) == b"\x00\x01"
