local text = ("the herald calls, the knight rides; "):rep(3)
print(text:gsub("(%a+) (%a+)", "%2 %1", 4))
print(text:find("kn%a-t"), text:match("%f[%w]r%w+"), ("f(a(b)c)d"):match("%b()"))
print(string.format("%5d|%-6s|%q|%#x|%8.3e", 42, "ab", "line\n", 255, 12345.678))
print(string.unpack("<i3z>d", string.pack("<i3z>d", -70000, "tilt", 2.5)))
print(utf8.len("tournoi à cheval"), utf8.codepoint("€"))
local words = {}
for word in text:gmatch("%a+") do words[#words + 1] = word:upper():reverse() end
table.sort(words)
print(table.concat(words, " ", 1, 8))
