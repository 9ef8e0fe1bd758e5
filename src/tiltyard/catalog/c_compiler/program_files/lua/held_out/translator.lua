-- Turns prefix expressions into Lua, then loads, dumps and reloads that.
local function translate(form)
  local operator, rest = form:match("^%((%S+)%s+(.*)%)$")
  if not operator then return form end
  local operands, at = {}, 1
  while at <= #rest do
    local operand = rest:match("^%b()", at) or rest:match("^%S+", at)
    operands[#operands + 1] = translate(operand)
    at = at + #operand + 1
  end
  return "(" .. table.concat(operands, " " .. operator .. " ") .. ")"
end
local forms = {
  "(+ n (* n 3 (- 9 n)) (// 700 n))", "(.. n 'x' (/ n 8))", "(or (and (> n 20) 'big') (~ n 255))",
  "(% (^ n 5) 1e3)", "(<< (& n 6) (- n 4))", "(+ n 'lance')", "(+ n ])",
}
for _, form in ipairs(forms) do
  local chunk, complaint = load("local n = ... return " .. translate(form), "=form")
  if chunk then
    local again = load(string.dump(chunk), "copy", "b")
    print(#string.dump(chunk, true), select(2, pcall(again, 13)), select(2, pcall(again, 37)))
  else
    print(complaint)
  end
end
local file = assert(io.open("records.bin", "w+b"))
for i = 1, 300 do file:write(string.pack(">I2s1<f", i, utf8.char(900 + i * 40):rep(i % 5), i / 4)) end
file:seek("set")
local bytes, at, letters, total = file:read("a"), 1, 0, 0
while at <= #bytes do
  local _, name, value
  _, name, value, at = string.unpack(">I2s1<f", bytes, at)
  letters, total = letters + utf8.len(name), total + value
end
print(#bytes, letters, total, os.date("!%Y-%m-%d %H:%M", 1234567890))
