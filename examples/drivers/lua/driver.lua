-- A driver for Lua 5.4's collector: oblige drive -- lua5.4 driver.lua [incremental|generational]

local mode = arg[1] or "incremental"
if mode == "incremental" then
  collectgarbage(mode, 0, 0, 7) -- small steps, so that a cycle spans many requests
else
  collectgarbage(mode)
end

local roots, freed = {}, {}
local watched = { __gc = function(object) freed[#freed + 1] = object.id end }

-- Each handler returns the members of its reply.
local serve = {}
function serve.hello() return ('"protocol":1,"name":"%s %s","collects":1,'):format(_VERSION, mode) end
function serve.reset() roots = {} end
function serve.new(r) roots[r.root] = setmetatable({ id = r.id }, watched) end
function serve.store(r) roots[r.root][r.field] = roots[r.value] end
function serve.drop(r) roots[r.root] = nil end
function serve.step() collectgarbage("step", 0) end
function serve.collect() collectgarbage("collect") end
function serve.load(r)
  local loaded = roots[r.root][r.field]
  roots[r.into] = loaded
  return ('"id":%s,'):format(loaded and loaded.id or "null")
end

for line in io.lines() do
  local request = {}
  for key, number in line:gmatch('"(%a+)":(%d+)') do request[key] = tonumber(number) end
  local members = serve[line:match('"op":"(%a+)"')](request) or ""
  -- Finalisers may run at any allocation, so the list is swapped before it is read.
  local reported = {}
  reported, freed = freed, reported
  io.write("{", members, '"freed":[', table.concat(reported, ","), "]}\n"):flush()
end
