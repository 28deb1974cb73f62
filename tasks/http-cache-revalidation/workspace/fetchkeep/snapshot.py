import base64
import json

from .entry import Entry
from .messages import Response


def dump(store):
    rows = [
        {
            "url": entry.url,
            "received": entry.received,
            "headers": list(entry.response.headers),
            "body": base64.b64encode(entry.response.body).decode(),
        }
        for entry in store
    ]
    return json.dumps({"entries": rows})


def load(store, text):
    for row in json.loads(text)["entries"]:
        response = Response(200, row["headers"], base64.b64decode(row["body"]))
        store.put(Entry(row["url"], response, row["received"]))
