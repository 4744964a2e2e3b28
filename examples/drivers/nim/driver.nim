## A driver for whichever of Nim's collectors `--mm` selects: orc, arc or yrc.
##   nim c -d:release --mm:orc -o:orc driver.nim && oblige drive -- ./orc

import std/json

type
  Identity = object
    id: int
  Object = ref object
    identity: Identity
    fields: array[4, Object]

var
  roots: array[8, Object]
  freed: seq[int]

proc `=destroy`(identity: Identity) =
  if identity.id != 0: freed.add identity.id

proc serve(request: JsonNode): JsonNode =
  template number(key: string): int = request[key].getInt
  template root: Object = roots[number"root"]
  result = newJObject()
  case request["op"].getStr
  of "hello":
    # YRC may leave a stamped cell or a parked batch to a later collection.
    result = %*{"protocol": 1, "name": "Nim " & NimVersion, "collects": when defined(gcYrc): 4 else: 1}
  of "reset":
    for held in roots.mitems: held = nil
  of "new":
    root = Object(identity: Identity(id: number"id"))
  of "store":
    root.fields[number"field"] = if request["value"].kind == JNull: nil else: roots[number"value"]
  of "load":
    let loaded = root.fields[number"field"]
    roots[number"into"] = loaded
    result["id"] = if loaded == nil: newJNull() else: %loaded.identity.id
  of "drop":
    root = nil
  of "step":
    # -d:partial leaves half of the candidates for later, which ORC 2.2.6 does not survive.
    when declared(GC_partialCollect):
      GC_partialCollect(when defined(partial): GC_prepareOrc() div 2 else: 0)
  of "collect":
    when declared(GC_fullCollect): GC_fullCollect()

proc main =
  for line in stdin.lines:
    let reply = serve(parseJson(line))
    let reported = move freed
    reply["freed"] = %reported
    echo reply

main()
