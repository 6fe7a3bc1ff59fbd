# The workloads of systems/scripts.rs as a Godot 3 game would have them, without the cost of nodes.
# usage: godot3-server -s twins.gd WORKLOAD COUNT TICKS
# Prints the seconds that the ticks took, and the checksum.
extends SceneTree

const DELTA := 1.0 / 60.0


class Game:
	var score := 0
	var ticks := 0
	var mail := []


class Unit:
	var game: Game
	var partner: Unit
	var x := 0.0
	var y := 0.0
	var vx := 0.0
	var vy := 0.0
	var stamina := 0.0
	var gold := 0
	var total := 0
	var label := ""
	var recent := []
	var counts := {}

	func sparks(delta: float) -> void:
		vy += 600 * delta
		x += vx * delta
		y += vy * delta
		if y > 500:
			y = 1000 - y
			vy *= -99.0 / 100.0
		if x > 900:
			x -= 900

	func hunters(delta: float) -> void:
		var dx := 450 - x
		var dy := 250 - y
		var gap := sqrt(dx * dx + dy * dy)
		if gap < 20:
			game.score += 1
			x = 450 - dy * 25 + 30
			y = 250 + dx * 25
		elif stamina > 0:
			stamina -= delta
			var step := 70 * delta / gap
			x += dx * step
			y += dy * step
		else:
			stamina -= delta
			x -= dy * delta * 0.1
			y += dx * delta * 0.1
			if stamina < -1:
				stamina = 3.0

	func moths(delta: float) -> void:
		var dx := 450 - x
		var dy := 250 - y
		var gap := sqrt(dx * dx + dy * dy)
		if gap > 0:
			vx += dx / gap * (200 * delta)
			vy += dy / gap * (200 * delta)
		var speed := sqrt(vx * vx + vy * vy)
		if speed > 120:
			vx = vx / speed * 120
			vy = vy / speed * 120
		# Its own clamp has single precision.
		x += vx * delta
		y += vy * delta
		x = 0.0 if x < 0 else (900.0 if x > 900 else x)
		y = 0.0 if y < 0 else (500.0 if y > 500 else y)

	func mimics(_delta: float) -> void:
		var gap := partner.gold - gold
		if gap > 0:
			gold += gap % 7
			game.score += gap
		else:
			gold = (gold + 13) % 500

	func traders(_delta: float) -> void:
		var price := (gold + game.ticks) % 23
		if partner.gold >= price:
			partner.gold -= price
			gold += price
		else:
			game.score += 1
			partner.gold += 40

	func divisors(_delta: float) -> void:
		for n in range(1, 2001):
			var a := game.ticks * 7919 + 100000
			var b: int = n
			while b != 0:
				var rest := a % b
				a = b
				b = rest
			total += a

	func ways(n: int) -> int:
		return 1 if n < 2 else ways(n - 1) + ways(n - 2)

	func tower(n: int, from: int, to: int, by: int) -> void:
		if n > 0:
			tower(n - 1, from, by, to)
			total += from * to
			tower(n - 1, by, to, from)

	func calls(_delta: float) -> void:
		total += ways(17 + game.ticks % 2)
		tower(11, 1, 2, 3)

	func pay(price: int) -> int:
		if gold < price:
			gold += 40
			return 0
		gold -= price
		return price

	func requests(_delta: float) -> void:
		var paid := partner.pay((gold + game.ticks) % 23)
		gold += paid

	func lists(_delta: float) -> void:
		var sum := 0
		var large := []
		gold = (gold * 31 + game.ticks) % 1009
		recent.append(gold)
		if recent.size() > 20:
			recent.pop_front()
		for value in recent:
			sum += value
			if value > 700:
				large.append(value)
		for at in range(1, recent.size()):
			if recent[at] < recent[at - 1]:
				recent[at] += 1
		counts[gold % 16] = counts.get(gold % 16, 0) + 1
		gold += sum + large.size() + counts[gold % 16]

	func text(_delta: float) -> void:
		gold = (gold * 31 + game.ticks) % 100003
		label = "Gold: %d of %d" % [gold, game.ticks * 10]
		if "77" in label:
			label = label.replace("of", "out of").to_upper()
		if label == "Gold: 1 of 10":
			game.score += 1
		gold += label.length()

	func messages(_delta: float) -> void:
		game.mail.append([partner, self, (gold + game.ticks) % 23])

	func gift(sender: Unit, amount: int) -> void:
		if amount > 20:
			game.mail.append([sender, self, amount - 20])
		else:
			gold += amount

	func checksum(workload: String) -> int:
		match workload:
			"sparks", "hunters", "moths":
				return int(floor((x + y) * 1000))
			"divisors", "calls":
				return total
			"lists", "text":
				return gold
		return gold % 1000


func scatter(index: int, salt: int) -> int:
	var mixed := (index * 3571 + salt * 7717) % 46337
	return mixed * mixed % 46337


func make_units(game: Game, count: int) -> Array:
	var units := []
	for _index in range(count):
		units.append(Unit.new())
	for index in range(count):
		var unit: Unit = units[index]
		unit.game = game
		unit.partner = units[scatter(index, 2) % count]
		unit.x = scatter(index, 1) % 900
		unit.y = scatter(index, 2) % 500
		unit.vx = scatter(index, 3) % 200
		unit.stamina = scatter(index, 3) % 400 / 100.0
		unit.gold = scatter(index, 1) % 500
	return units


func _init() -> void:
	var words := Array(OS.get_cmdline_args()).slice(-3, -1)
	var workload: String = words[0]
	var game := Game.new()
	var units := make_units(game, int(words[1]))
	var start := OS.get_ticks_usec()
	for tick in range(1, int(words[2]) + 1):
		game.ticks = tick
		for unit in units:
			unit.call(workload, DELTA)
		for letter in game.mail:
			letter[0].gift(letter[1], letter[2])
		game.mail.clear()
	var seconds := (OS.get_ticks_usec() - start) / 1e6
	var checksum := game.score
	for unit in units:
		checksum += unit.checksum(workload)
		unit.partner = null
	print("%f %d" % [seconds, checksum])
	quit()
