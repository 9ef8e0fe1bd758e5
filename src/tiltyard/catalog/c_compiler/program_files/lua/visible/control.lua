local function squares(count)
  return coroutine.wrap(function()
    for i = 1, count do coroutine.yield(i * i) end
  end)
end
local sum = 0
for square in squares(1000) do sum = sum + square end
print(sum)
print(pcall(function() return {} + 1 end))
print(select(2, pcall(error, { code = 7 })).code)
print(load("return 1 +"))
local Pair = {}
Pair.__add = function(a, b) return setmetatable({ a[1] + b[1], a[2] + b[2] }, Pair) end
Pair.__tostring = function(pair) return "(" .. pair[1] .. ", " .. pair[2] .. ")" end
print(setmetatable({ 1, 2.5 }, Pair) + { 3, 4 })
local weak = setmetatable({ {}, "kept" }, { __mode = "v" })
for _ = 1, 100000 do local _ = { {} } end
collectgarbage()
print(weak[1], weak[2])
