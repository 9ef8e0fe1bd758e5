local queue, log = {}, {}
for id = 1, 60 do
  queue[id] = { due = id * 37 % 101, id = id, task = coroutine.create(function(now)
    local guard <close> = setmetatable({}, { __close = function() log[#log + 1] = id end })
    for round = 1, id % 7 + 1 do
      local _, later = pcall(coroutine.yield, now + round * id % 23 + 1)
      now = later
    end
    if id % 17 == 0 then error("unhorsed at " .. now) end
  end) }
end
while #queue > 0 do
  table.sort(queue, function(a, b) return a.due < b.due or a.due == b.due and a.id < b.id end)
  local job = table.remove(queue, 1)
  local ok, due = coroutine.resume(job.task, job.due)
  if not ok then
    print(job.id, coroutine.close(job.task))
  elseif due then
    job.due = due
    table.insert(queue, job)
  end
end
print(table.concat(log, ","))

local function grow(depth) return depth == 0 and {} or { grow(depth - 1), grow(depth - 1) } end
local function count(tree) return 1 + (tree[1] and count(tree[1]) + count(tree[2]) or 0) end
for _, mode in ipairs({ "generational", "incremental" }) do
  collectgarbage(mode)
  local kept, nodes = grow(11), 0
  for depth = 1, 40 do nodes = nodes + count(grow(depth % 10)) end
  print(mode, nodes + count(kept))
end
local memo = setmetatable({ [0] = 0, 1 }, { __index = function(known, n)
  known[n] = known[n - 1] + known[n - 2]
  return known[n]
end })
print(memo[90], select("#", table.unpack(memo, 0, 70)), debug.getinfo(count, "S").linedefined)
local function endless(n) return 1 + endless(n + 1) end
print(pcall(endless, 1))
