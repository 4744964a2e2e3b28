"""A driver for CPython's collector: oblige drive -- python3 driver.py"""

import gc
import json
import platform
import sys

roots = [None] * 8
freed = []


class Object:
    def __init__(self, id):
        self.id = id
        self.fields = [None] * 4

    def __del__(self):
        freed.append(self.id)


def serve(request):
    match request["op"]:
        case "hello":
            return {"protocol": 1, "name": "CPython " + platform.python_version(), "collects": 1}
        case "reset":
            roots[:] = [None] * 8
        case "new":
            roots[request["root"]] = Object(request["id"])
        case "store":
            value = request["value"]
            roots[request["root"]].fields[request["field"]] = None if value is None else roots[value]
        case "load":
            loaded = roots[request["into"]] = roots[request["root"]].fields[request["field"]]
            return {"id": None if loaded is None else loaded.id}
        case "drop":
            roots[request["root"]] = None
        case "step":
            gc.collect(0)
        case "collect":
            gc.collect()
    return {}


gc.freeze()  # so that a full collection does not walk the interpreter's own objects
for line in sys.stdin:
    reply = serve(json.loads(line))
    if freed:
        # One step, because a collection may start, and add ids, at any allocation.
        reply["freed"], freed = freed, []
    sys.stdout.write(json.dumps(reply) + "\n")
    sys.stdout.flush()
