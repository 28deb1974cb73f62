import base64
import json

from .entry import Entry
from .messages import Response


def dump(store):
    rows = [
        {
            "url": entry.url,
            "received": entry.received,
            "selecting": entry.selecting,
            "serial": entry.serial,
            "headers": list(entry.response.headers),
            "body": base64.b64encode(entry.response.body).decode(),
        }
        for entry in store
    ]
    return json.dumps({"entries": rows})


def load(store, text):
    rows = json.loads(text)["entries"]
    for row in rows:
        store.drop(row["url"])
    for row in rows:
        response = Response(200, row["headers"], base64.b64decode(row["body"]))
        store.put(Entry(row["url"], response, row["received"], row.get("selecting", {}), row.get("serial", 0)))
