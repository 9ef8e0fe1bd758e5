local sieve, primes = {}, 0
for n = 2, 50000 do
  if not sieve[n] then
    primes = primes + 1
    for multiple = n * n, 50000, n do sieve[multiple] = true end
  end
end
print(primes)
print(math.maxinteger + 1 == math.mininteger, -7 // 2, -7 % 3, 7.5 % -2, 1 << 63, -1 >> 60)
print(2 ^ 53, 1e15 + 0.5, 1 / 0, math.tointeger(3.0), 0x1p-2, tonumber("zz", 36))
print(math.maxinteger < 2 ^ 63, math.ult(1, -1), math.floor(-3.5), math.fmod(-7, 3))
local area = 0
for i = 1, 10000 do area = area + math.sqrt(1 - (i / 10000) ^ 2) end
print(string.format("%.9f %g %a", area / 2500, math.exp(10), 0.1))
