import base64
import json
import random
import re
import zlib

import pytest
from intake import Limits, Malformed, MemoryStore, TooLarge, Upload, UploadError

END = b"--sep--\r\n"
BOM = b"\xef\xbb\xbf"


def head(file=True, encoding="binary"):
    filename = '; filename="a"' if file else ""
    return f'Content-Disposition: form-data; name="n"{filename}\r\nContent-Transfer-Encoding: {encoding}'.encode()


def part(content, file=True, encoding="binary", padding=b""):
    return b"--sep" + padding + b"\r\n" + head(file, encoding) + b"\r\n\r\n" + content + b"\r\n"


def frame(body, size):
    pieces = [body[i : i + size] for i in range(0, len(body), size)]
    return b"".join(b"%x;e\r\n%s\r\n" % (len(p), p) for p in pieces) + b"0\r\n\r\n"


def run(pieces, pause=False, **options):
    store = MemoryStore()
    upload = Upload("sep", store, **options)
    try:
        for piece in pieces:
            upload.feed(piece)
            if pause:
                upload = Upload.resume(upload.checkpoint(), store)
        form = upload.finish()
    except UploadError as error:
        return type(error)
    files = [store.read(f.key) for f in form.files]
    assert [(f.size, f.crc) for f in form.files] == [(len(data), zlib.crc32(data)) for data in files]
    return [text for _, text in form.fields], files


def check(body, expected, **options):
    for cut in range(len(body) + 1):
        assert run([body[:cut], b"", body[cut:]], **options) == expected, cut
    assert run([bytes([b]) for b in body], pause=True, **options) == expected


@pytest.mark.parametrize(
    "content",
    [b"", b"plain\r\n", b"--sep\r\nx", b"x--sep--\r\ny", b"a\r\n--sepx\r\n--sep--x", b"\r\n--sep" + b" " * 17],
    ids=["empty", "plain", "marker-first", "mid-line", "longer", "overpadded"],
)
def test_file_content(content):
    check(part(content) + END, ([], [content]))


def test_preamble_padding_and_epilogue():
    body = b"x--sep\r\nintro\r\n" + part(b"a") + part(b"b", padding=b" \t" * 8) + b"--sep--" + b" " * 16
    check(body, ([], [b"a", b"b"]))
    check(body + b"\r\n" + part(b"c"), ([], [b"a", b"b"]))
    check(b"--sep--", ([], []))


@pytest.mark.parametrize("tail", [b"--sep", b"--sep-", b"--sep--\r", b"--sep--x"], ids=["open", "dash", "cr", "x"])
def test_unclosed(tail):
    check(part(b"a") + tail, Malformed)


def test_text():
    body = part(BOM + BOM + "é\r\n😀\r\r\n\n".encode() + BOM + b"\xe2\x82", file=False) + END
    check(body, (["\ufeffé\n😀\n\n\n\ufeff\ufffd"], []))


def test_transfer_encodings():
    check(part(b"=3D41=\r\n==41=4=\r\n1=4", encoding="quoted-printable") + END, ([], [b"=41=A=41=4"]))
    check(part(b"YW\r\nJjZA=\r\n=\r\n", encoding="base64") + END, ([], [b"abcd"]))
    check(part(b"YQ==" + b"\r\n" * 20 + b"YWJj", encoding="base64") + END, Malformed)


def test_limits():
    body = part(BOM + "é\r\né".encode(), file=False) + END
    size = len(head(file=False))
    check(body, (["é\né"], []), limits=Limits(header_bytes=size, field_chars=3))
    check(body, TooLarge, limits=Limits(header_bytes=size - 1))
    check(part(b"abc\xc3", file=False) + END, TooLarge, limits=Limits(field_chars=3))


def test_chunked():
    body = frame(part(b"a\r\nb") + END, 40)
    check(body, ([], [b"a\r\nb"]), chunked=True)
    check(body.replace(b"\r\n28;e", b"28;e", 1), Malformed, chunked=True)
    check(body.replace(b"\r\n28;e", b"\r\n\r\n28;e", 1), Malformed, chunked=True)


def test_two_faults_give_one_kind_of_error():
    body = frame(part(b"x" * 300, file=False) + END, 500).replace(b"\r\n0\r\n", b"\r\nzz\r\n")
    options = {"chunked": True, "limits": Limits(field_chars=3)}
    outcomes = {run([body[:cut], body[cut:]], **options) for cut in range(0, len(body), 20)}
    assert outcomes in ({TooLarge}, {Malformed})


@pytest.mark.parametrize("encoding", ["binary", "base64", "quoted-printable"])
def test_files_are_streamed(encoding):
    store = MemoryStore()
    upload = Upload("sep", store)
    content = b"a\r\n--sep" + b" " * 900 + b"=" * 900
    upload.feed(part(b"", encoding=encoding)[:-2])
    for end in range(300, 1801, 300):
        piece = content[end - 300 : end]
        upload.feed(base64.b64encode(piece) if encoding == "base64" else piece)
        assert len(store.read(0)) >= end - 256


def old_checkpoint(mode, buffer, **more):
    state = {"boundary": "sep", "limits": {"header_bytes": 2048, "field_chars": 65536, "parts": 100}, "framing": None}
    return json.dumps(
        state | {"parser": {"buffer": {"hex": buffer.hex()}, "mode": mode}, "fields": [], "files": []} | more
    )


@pytest.mark.parametrize("given", [0, 3])
def test_previous_release_before_the_first_part(given):
    body = part(b"a", file=False) + END
    upload = Upload.resume(old_checkpoint("preamble", body[:given]), MemoryStore())
    upload.feed(body[given:])
    assert upload.finish().fields == [("n", "a")]


def test_previous_release_within_a_field():
    checkpoint = old_checkpoint(
        "content",
        BOM + b"=4",
        framing={"buffer": {"hex": ""}, "remaining": 12, "done": False},
        part={"name": "n", "filename": None, "encoding": "quoted-printable"},
        decoder={},
        sink={"text": "so far"},
    )
    upload = Upload.resume(checkpoint, MemoryStore())
    upload.feed(b"1\r\n" + END + b"\r\n0\r\n\r\n")
    assert upload.finish().fields == [("n", "so far\ufeffA")]


def test_random_requests():
    rng = random.Random(11)
    atoms = [b"\r", b"\n", b"\r\n", b"--sepx", b"=", b"=0D", b"=\r\n", b"4", BOM, b"\xc3", b"\xa9", b"\xf0\x9f", b" "]
    for _ in range(120):
        body, fields, files = b"", [], []
        for _ in range(rng.randint(1, 3)):
            wire = data = b"".join(rng.choices(atoms, k=rng.randint(0, 25)))
            file, encoding = rng.random() < 0.5, rng.choice(["binary", "base64", "quoted-printable"])
            if encoding == "base64":
                wire = base64.encodebytes(data)
            elif encoding == "quoted-printable":
                data = re.sub(rb"=([0-9A-F]{2}|\r\n)", lambda m: bytes.fromhex(m[1].decode()), wire)
            body += part(wire, file, encoding)
            if file:
                files.append(data)
            else:
                fields.append(re.sub("\r\n?", "\n", data.decode("utf-8", "replace").removeprefix("\ufeff")))
        chunked = rng.random() < 0.5
        body = frame(body + END, rng.randint(1, 50)) if chunked else body + END
        cuts = sorted(rng.sample(range(len(body)), 25))
        pieces = [body[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        assert run(pieces, pause=rng.random() < 0.3, chunked=chunked) == (fields, files), pieces
