-- The workloads of systems/scripts.rs as a Lua game would have them: a table an object, with an update method.
-- usage: luajit [-joff] twins.lua WORKLOAD TICKS
-- Prints the seconds that the ticks took, and the checksum.
local floor, max, min, sqrt = math.floor, math.max, math.min, math.sqrt
local DELTA = 1 / 60
local game = { score = 0, ticks = 0 }

---@class Workload
---@field count integer
---@field new fun(index: integer): table
---@field update fun(self: table, delta: number)
---@field sum fun(self: table): number
---@field link? fun(self: table, units: table[])

---@param index integer
---@param salt integer
---@return integer
local function scatter(index, salt)
  local mixed = (index * 3571 + salt * 7717) % 46337
  return mixed * mixed % 46337
end

---@type table<string, Workload>
local workloads = {}

workloads.sparks = {
  count = 10000,
  new = function(i)
    return { x = scatter(i, 1) % 900, y = scatter(i, 2) % 500, vx = scatter(i, 3) % 200, vy = 0 }
  end,
  update = function(self, delta)
    self.vy = self.vy + 600 * delta
    local x, y = self.x + self.vx * delta, self.y + self.vy * delta
    if y > 500 then y, self.vy = 1000 - y, self.vy * -0.99 end
    if x > 900 then x = x - 900 end
    self.x, self.y = x, y
  end,
  sum = function(self) return floor((self.x + self.y) * 1000) end,
}

workloads.hunters = {
  count = 10000,
  new = function(i)
    return { x = scatter(i, 1) % 900, y = scatter(i, 2) % 500, stamina = scatter(i, 3) % 400 / 100 }
  end,
  update = function(self, delta)
    local dx, dy = 450 - self.x, 250 - self.y
    local distance = sqrt(dx * dx + dy * dy)
    if distance < 20 then
      game.score = game.score + 1
      self.x, self.y = 450 - dy * 25 + 30, 250 + dx * 25
    elseif self.stamina > 0 then
      self.stamina = self.stamina - delta
      local step = 70 * delta / distance
      self.x, self.y = self.x + dx * step, self.y + dy * step
    else
      self.stamina = self.stamina - delta
      self.x, self.y = self.x - dy * delta * 0.1, self.y + dx * delta * 0.1
      if self.stamina < -1 then self.stamina = 3 end
    end
  end,
  sum = function(self) return floor((self.x + self.y) * 1000) end,
}

workloads.moths = {
  count = 10000,
  new = function(i)
    return { x = scatter(i, 1) % 900, y = scatter(i, 2) % 500, vx = scatter(i, 3) % 200, vy = 0 }
  end,
  update = function(self, delta)
    local dx, dy, vx, vy = 450 - self.x, 250 - self.y, self.vx, self.vy
    local gap = sqrt(dx * dx + dy * dy)
    if gap > 0 then vx, vy = vx + dx / gap * (200 * delta), vy + dy / gap * (200 * delta) end
    local speed = sqrt(vx * vx + vy * vy)
    if speed > 120 then vx, vy = vx / speed * 120, vy / speed * 120 end
    self.vx, self.vy = vx, vy
    self.x, self.y = min(max(self.x + vx * delta, 0), 900), min(max(self.y + vy * delta, 0), 500)
  end,
  sum = function(self) return floor((self.x + self.y) * 1000) end,
}

workloads.traders = {
  count = 10000,
  new = function(i) return { gold = scatter(i, 1) % 500, partner = scatter(i, 2) % 10000 + 1 } end,
  link = function(self, units) self.partner = units[self.partner] end,
  update = function(self)
    local price = (self.gold + game.ticks) % 23
    if self.partner.gold >= price then
      self.partner.gold = self.partner.gold - price
      self.gold = self.gold + price
    else
      game.score = game.score + 1
      self.partner.gold = self.partner.gold + 40
    end
  end,
  sum = function(self) return self.gold % 1000 end,
}

workloads.divisors = {
  count = 1,
  new = function() return { total = 0 } end,
  update = function(self)
    for n = 1, 2000 do
      local a, b = game.ticks * 7919 + 100000, n
      while b ~= 0 do a, b = b, a % b end
      self.total = self.total + a
    end
  end,
  sum = function(self) return self.total end,
}

---@param n integer
---@return integer
local function ways(n)
  if n < 2 then return 1 end
  return ways(n - 1) + ways(n - 2)
end

workloads.calls = {
  count = 1,
  new = function() return { total = 0 } end,
  tower = function(self, n, from, to, by)
    if n > 0 then
      self:tower(n - 1, from, by, to)
      self.total = self.total + from * to
      self:tower(n - 1, by, to, from)
    end
  end,
  update = function(self)
    self.total = self.total + ways(17 + game.ticks % 2)
    self:tower(11, 1, 2, 3)
  end,
  sum = function(self) return self.total end,
}

workloads.requests = {
  count = 10000,
  new = workloads.traders.new,
  link = workloads.traders.link,
  pay = function(self, price)
    if self.gold < price then
      self.gold = self.gold + 40
      return 0
    end
    self.gold = self.gold - price
    return price
  end,
  update = function(self)
    local paid = self.partner:pay((self.gold + game.ticks) % 23)
    self.gold = self.gold + paid
  end,
  sum = workloads.traders.sum,
}

workloads.mimics = {
  count = 10000,
  new = workloads.traders.new,
  link = workloads.traders.link,
  update = function(self)
    local gap = self.partner.gold - self.gold
    if gap > 0 then
      self.gold, game.score = self.gold + gap % 7, game.score + gap
    else
      self.gold = (self.gold + 13) % 500
    end
  end,
  sum = workloads.traders.sum,
}

workloads.lists = {
  count = 500,
  new = function(i) return { gold = scatter(i, 1) % 500, recent = {}, counts = {} } end,
  update = function(self)
    local gold, recent, counts, sum, large = (self.gold * 31 + game.ticks) % 1009, self.recent, self.counts, 0, {}
    recent[#recent + 1] = gold
    if #recent > 20 then table.remove(recent, 1) end
    for _, value in ipairs(recent) do
      sum = sum + value
      if value > 700 then large[#large + 1] = value end
    end
    for at = 2, #recent do
      if recent[at] < recent[at - 1] then recent[at] = recent[at] + 1 end
    end
    counts[gold % 16] = (counts[gold % 16] or 0) + 1
    self.gold = gold + sum + #large + counts[gold % 16]
  end,
  sum = function(self) return self.gold end,
}

workloads.text = {
  count = 1000,
  new = function(i) return { gold = scatter(i, 1) % 500, label = "" } end,
  update = function(self)
    self.gold = (self.gold * 31 + game.ticks) % 100003
    self.label = "Gold: " .. self.gold .. " of " .. game.ticks * 10
    if self.label:find("77", 1, true) then self.label = self.label:gsub("of", "out of"):upper() end
    if self.label == "Gold: 1 of 10" then game.score = game.score + 1 end
    self.gold = self.gold + #self.label
  end,
  sum = function(self) return self.gold end,
}

-- Four entries a message, in one table that is used again: who gets it, its handler's name, who sent it, and its field.
local mail, posted = {}, 0

---@param to table
---@param handler string
---@param sender table
---@param value number
local function send(to, handler, sender, value)
  mail[posted + 1], mail[posted + 2], mail[posted + 3], mail[posted + 4] = to, handler, sender, value
  posted = posted + 4
end

local function deliver()
  local at = 0
  while at < posted do
    local to = mail[at + 1]
    to[mail[at + 2]](to, mail[at + 3], mail[at + 4])
    at = at + 4
  end
  posted = 0
end

workloads.messages = {
  count = 10000,
  new = workloads.traders.new,
  link = workloads.traders.link,
  update = function(self) send(self.partner, "gift", self, (self.gold + game.ticks) % 23) end,
  gift = function(self, sender, amount)
    if amount > 20 then send(sender, "gift", self, amount - 20) else self.gold = self.gold + amount end
  end,
  sum = workloads.traders.sum,
}

local workload, units = workloads[arg[1]], {}
local class = { __index = workload }
for index = 1, workload.count do units[index] = setmetatable(workload.new(index - 1), class) end
for _, unit in ipairs(workload.link and units or {}) do unit:link(units) end

local start = os.clock()
for tick = 1, tonumber(arg[2]) do
  game.ticks = tick
  for index = 1, #units do units[index]:update(DELTA) end
  deliver()
end
local seconds = os.clock() - start

local checksum = game.score
for _, unit in ipairs(units) do checksum = checksum + unit:sum() end
print(string.format("%.6f %.0f", seconds, checksum))
