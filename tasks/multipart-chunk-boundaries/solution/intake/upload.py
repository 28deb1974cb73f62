import json
from dataclasses import asdict

from .chunked import Dechunker
from .decoders import decoder_for
from .errors import TooLarge
from .form import Form, StoredFile
from .headers import PartInfo
from .limits import Limits
from .parser import Parser
from .sinks import FieldSink, FileSink


class Upload:
    def __init__(self, boundary, store, chunked=False, limits=Limits()):
        self._boundary = boundary
        self._store = store
        self._limits = limits
        self._framing = Dechunker() if chunked else None
        self._parser = Parser(boundary, limits)
        self._form = Form()
        self._part = self._decoder = self._sink = None

    def feed(self, data):
        for piece in self._framing.feed(data) if self._framing else [data]:
            self._handle(self._parser.feed(piece))

    def finish(self):
        if self._framing:
            self._framing.finish()
        self._handle(self._parser.finish())
        return self._form

    def _handle(self, events):
        for event, value in events:
            if event == "begin":
                self._begin(value)
            elif event == "data":
                self._sink.write(self._decoder.feed(value))
            else:
                self._end()

    def _begin(self, part):
        if self._form.count() >= self._limits.parts:
            raise TooLarge("number of parts")
        self._part = part
        self._decoder = decoder_for(part.encoding)
        if part.filename is None:
            self._sink = FieldSink(self._limits)
        else:
            self._sink = FileSink(self._store, self._store.create())

    def _end(self):
        self._sink.write(self._decoder.finish())
        part, result = self._part, self._sink.close()
        if part.filename is None:
            self._form.fields.append((part.name, result))
        else:
            self._form.files.append(StoredFile(part.name, part.filename, *result))
        self._part = self._decoder = self._sink = None

    def checkpoint(self):
        state = {
            "boundary": self._boundary,
            "limits": asdict(self._limits),
            "framing": self._framing.dump() if self._framing else None,
            "parser": self._parser.dump(),
            "fields": self._form.fields,
            "files": self._form.files,
        }
        if self._part:
            state.update(part=asdict(self._part), decoder=self._decoder.dump(), sink=self._sink.dump())
        return json.dumps(state)

    @classmethod
    def resume(cls, checkpoint, store):
        state = json.loads(checkpoint)
        upload = cls(state["boundary"], store, state["framing"] is not None, Limits(**state["limits"]))
        if upload._framing:
            upload._framing.load(state["framing"])
        upload._parser.load(state["parser"])
        upload._form = Form([tuple(item) for item in state["fields"]], [StoredFile(*item) for item in state["files"]])
        if "part" in state:
            part = upload._part = PartInfo(**state["part"])
            upload._decoder = decoder_for(part.encoding).load(state["decoder"])
            sink = FieldSink(upload._limits) if part.filename is None else FileSink(store)
            upload._sink = sink.load(state["sink"])
        return upload
