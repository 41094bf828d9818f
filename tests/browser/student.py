"""A visitor without a browser, speaking Bokeh's protocol on a websocket."""

import asyncio
import json
import re
import time
import uuid

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect


def models(node):
    if isinstance(node, dict):
        if "attributes" in node:
            yield node
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from models(child)


class Student:
    p = None

    async def join(self, url, origin=None):
        client = AsyncHTTPClient(max_clients=200)
        html = (await client.fetch(url, connect_timeout=300, request_timeout=300)).body.decode()
        token = re.search(r'"token":\s*"([^"]+)"', html)[1]
        address = url.replace("http", "ws", 1).partition("?")[0] + "/ws"
        request = HTTPRequest(address, headers={"Origin": origin} if origin else {}, request_timeout=300)
        self.socket = await websocket_connect(request, subprotocols=["bokeh", token], compression_options={})
        self.socket.protocol.set_nodelay(True)  # as browsers do
        await self.receive("ACK")
        self._send("PULL-DOC-REQ", {})
        self.controls, self.parts = {}, {}
        for model in models(json.loads(await self.receive("PULL-DOC-REPLY"))):
            self.parts |= dict.fromkeys(model["attributes"].get("css_classes", ()), model["id"])
            label = model["attributes"].get("title") or model["attributes"].get("label")
            if isinstance(label, str) and label and "value" in model["attributes"]:
                self.controls[label.split()[-1]] = model["id"]
        ready = {"type": "event", "name": "document_ready", "values": {"type": "map", "entries": []}}
        self._patch({"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": ready})
        return self

    def leave(self):
        self.socket.close()

    def set(self, word, value):
        """Move the control whose label ends in `word`."""
        self._patch(
            {"kind": "ModelChanged", "model": {"id": self.controls[word]}, "attr": "value", "new": value}
        )

    def say(self, part, action, **more):
        """Send a message from the component with this CSS class."""
        entries = [["model", {"id": self.parts[part]}], ["data", json.dumps({"action": action, **more})]]
        event = {"type": "event", "name": "data_event", "values": {"type": "map", "entries": entries}}
        self._patch({"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event})

    async def reply(self, pattern, seconds=60):
        """The first change from the server that matches."""
        async with asyncio.timeout(seconds):
            while not re.search(pattern, content := await self.receive("PATCH-DOC")):
                pass
        return content

    async def timed(self, word, value, pattern):
        start = time.perf_counter()
        self.set(word, value)
        await self.reply(pattern)
        return time.perf_counter() - start

    async def move_p(self, p):
        """Seconds until the plot of this very fit arrives."""
        self.p = p
        return await self.timed("p", p, f"The fit with p = {p} to")

    async def receive(self, kind):
        """A message is a header, metadata, its content, and then two frames for each buffer."""
        while True:
            header, _, content = [await self._frame() for _ in range(3)]
            header = json.loads(header)
            for _ in range(2 * header.get("num_buffers", 0)):
                await self._frame()
            if header["msgtype"] == kind:
                return content

    async def _frame(self):
        if (frame := await self.socket.read_message()) is None:
            raise ConnectionError("The server closed the socket.")
        return frame

    def _send(self, kind, content):
        for part in ({"msgid": uuid.uuid4().hex, "msgtype": kind}, {}, content):
            self.socket.write_message(json.dumps(part))

    def _patch(self, event):
        self._send("PATCH-DOC", {"events": [event]})
