local BASE = 10000000
local function times(digits, factor)
  local carry = 0
  for i = 1, #digits do
    local product = digits[i] * factor + carry
    digits[i], carry = product % BASE, product // BASE
  end
  if carry > 0 then digits[#digits + 1] = carry end
end
local factorial = { 1 }
for n = 2, 400 do times(factorial, n) end
print(#factorial, factorial[#factorial], ("%07d"):format(factorial[#factorial // 2]))

local state = 0x1234abcd5678
for _ = 1, 20000 do
  state = state ~ state << 13
  state = state ~ state >> 7
  state = state ~ state << 17
end
print(state, state // -977, state % -977, state / 3, state < 2.0 ^ 62, math.mininteger // -1)

local x, y, z = 1.0, 1.0, 1.0
for _ = 1, 900 do
  x, y, z = x + (y - x) / 20, y + (x * (28 - z) - y) / 200, z + (x * y - 8 * z / 3) / 200
end
print(("%.6f %.6f %.6f"):format(x, y, z), math.modf(-x * 0 - 2.75))
math.randomseed(1520, 6)
print(math.random(1000000), math.random(-5, 5), math.random(0), ("%.12f"):format(math.random()))
for step = math.maxinteger - 5, math.maxinteger, 3 do io.write(step % 1000, " ") end
print(pcall(function() return 1.5 | 1 end))
