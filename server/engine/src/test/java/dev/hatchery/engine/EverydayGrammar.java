package dev.hatchery.engine;

import java.util.List;
import java.util.Map;

/**
 * The Lua that {@link EverydayGenerator} draws from, one template a line. With k for a kind, {@code
 * $k} is an expression, {@code @k} a variable in scope, and {@code !k} a new variable, which {@code
 * &} names again. A kind in upper case is a block, and {@code ?} a number that is the template's
 * own.
 */
final class EverydayGrammar {
  static final String MODULE =
      """
      local Vec = {}
      Vec.__index = Vec
      local function vec(x, y) return setmetatable({x = x, y = y}, Vec) end
      function Vec.__add(a, b) return vec(a.x + b.x, a.y + b.y) end
      function Vec.__mul(a, b) if type(a) == 'number' then return vec(a * b.x, a * b.y) end return vec(a.x * b, a.y * b) end
      function Vec.__unm(a) return vec(-a.x, -a.y) end
      function Vec.__eq(a, b) return a.x == b.x end
      function Vec.__lt(a, b) return a.x < b.x end
      function Vec.__len() return 2 end
      function Vec.__call(self, k) return self.x * k, self.y end
      function Vec:dot(other) return self.x * other.x + self.y * other.y end
      function Vec:shift(by) self.x = self.x + by return self end
      local Unit = setmetatable({rank = 3}, {__index = Vec, __call = function(class, x) local u = {} u.x = x u.y = 1 return setmetatable(u, class) end})
      Unit.__index = Unit
      local lib = {vec = vec, Vec = Vec, Unit = Unit}
      function lib.limit(v, top) if v > top then return top, true elseif v < -top then return -top, true end return v end
      function lib.sum(...) local total = 0 for _, v in ipairs({...}) do total = total + v end return total end
      function lib.pass(...) return ... end
      function lib.fact(n) if n <= 1 then return 1 end return n * lib.fact(n - 1) end
      function lib.counter(n) return function() n = n + 1 return n end end
      function lib.adder(n) return function(v) return v + n end end
      function lib.each(list, f) for i = 1, #list do f(list[i], i) end end
      function lib.nudge(p, by) if by > 2 then return end p.x = (p.x + by) % 50 end
      function lib.pick(c, a, b) if c then return a else return b end end
      lib.act = {idle = function(e) e.n = e.n + 1 return 1 end, walk = function(e, k) e.pos.x = k % 9 return 2, 3 end,
        flee = function(e) e.state = 'idle' return math.random(3) end}
      return lib""";

  static final String TOP_LEVEL =
      """
      local lib = require('lib')
      local vec, Unit, floor = lib.vec, lib.Unit, math.floor
      local KINDS = {idle = {speed = 1, at = {x = 1, y = 2}}, walk = {speed = 2.5, at = {x = 3, y = 4}}, flee = {speed = 4, at = {x = 0, y = 0}}}
      local NEXT, STATES, PRIMES = {idle = 'walk', walk = 'flee', flee = 'idle'}, {'idle', 'walk', 'flee'}, {2, 3, 5, 7}
      local ORIGIN, seen, tally, total, kept = vec(0, 1), {}, {n = 0, m = 1}, 0, {x = 1, y = 1}
      local SHAPES = {idle = vec(1, 2), walk = Unit(3), flee = vec(0, 4)}
      GAIN = 2
      local function bump(by) total = total + by return total end
      """;

  private static final String NUMBERS =
      """
      2
      0.5
      -3
      dt
      @n
      @n
      @n
      @n
      @k
      $e.x
      $e.y
      $e.n
      $e.id
      $e.level
      $e.body.mass
      $p.x
      $p.y
      @p.x
      @v.x
      $v.y
      $i.n
      $l[$k]
      #$l
      #$s
      (($s):byte($k) or 0)
      #($s):sub($k, -$k)
      bit32.bxor($n, bit32.lshift($n, $k))
      $e[$b and 'x' or 'n']
      #$e.bag
      #@r
      ($e.rare or 1)
      ($e.stock[$s] or 0)
      $e.grid[$k][$k]
      ($n + $n)
      ($n - $n)
      ($n * $n)
      ($n / 4)
      ($n % 7)
      ($n // 2)
      (- $n)
      ($k ^ 2)
      ($b and $n or $n)
      floor($n)
      math.max($n, $n, 1)
      math.sin($n)
      math.sqrt(math.abs($n))
      math.clamp($n, -5, 5)
      math.random()
      math.random(2, 9)
      (math.normal($n, $k) + math.poisson($k) * math.exponential())
      (world.sum($q, 'pos.x') + (world.max($q, 'n') or 0))
      (world.offset($e, $e))
      KINDS[$t].speed
      KINDS.walk.speed
      GAIN
      total
      tally.n
      tally.m
      (seen[$s] or 0)
      bump($k)
      world.tick
      world.res.hits
      world.res.map.size
      world.count('m')
      lib.limit($n, 4)
      lib.sum($n, $n)
      lib.fact($k)
      (lib.pick($b, $n, $n))
      (lib.act[$t]($e, $n))
      select('#', lib.limit($n, 4))
      select('#', $a, $a)
      (select(2, $n, $n, $a))
      (select($k, $n, 2, 3))
      (select(2, pcall(lib.limit, $n, 4)))
      (select(2, pcall(lib.fact, $k)))
      $v:dot($p)
      SHAPES[$t]:dot($p)
      SHAPES[$t]:shift($k):dot($p)
      ($v($n))
      #$v
      Unit($n).rank
      Unit($n):dot($p)
      @f($n)
      @f($n)
      (tonumber($a) or 0)""";

  private static final String STATEMENTS =
      """
      local !n = $n
      local !n = $n
      local !n, !b = lib.limit($n, 3)
      local !n, !s = lib.pass($n, $s)
      local !s = $s
      local !t = $t
      local !b = $b
      local !a = $a
      local !a
      local !e = $e
      local !p = $p
      local !p = $p
      local !v = $v
      local !v = $v
      local !l = $l
      local !i = $i
      local !r = world.near($e, $k * 3, $q)
      local !r = world.near($p, 4)
      local !r = world.near($e, $k * 3, $q, {live = true})
      local !e = world.pick($q) or $e
      local !n, !n, !a = world.offset($e, $e)
      local !p = {} &.x = $n &.y = $n
      local !f = lib.adder($n)
      local !f = lib.counter($n)
      local !f = function(!n) $B return $n end
      local !f = function(...) local !n, !a = ... if $b then return $n, ... end $B return $n end
      @n = $n
      @n += $n
      @n, @n = $n, $n
      @s = $s
      @s ..= $k
      @s ..= $t .. $k
      @b = $b
      @a = $a
      @e = $e
      @p = $p
      @v = $v
      @l = $l
      @i = $i
      @p, @p = @p, @p
      @p.x = $n % 50
      @p.y += 1
      @v.x = $n % 50
      @v.z = $a
      @i.n = $n % 50
      @l[$k] = $n % 50
      $e.x = $n % 20
      $e.y = $n % 20
      $e.n += 1
      e.out = (e.out * 3 + $n) % 1000
      e.out = (e.out * 3 + $n) % 1000
      e.out = (e.out + @p.x + @p.y) % 1000
      e.out = (e.out + @v.x + @v.y) % 1000
      e.out = (e.out + @i.n + @i.at.x) % 1000
      e.out = (e.out + @l[1] + #@l) % 1000
      $e.state = $t
      $e.name = $s
      $e.on = $b
      $e.rare = $b and $n % 9 or nil
      $e.any = $a
      $e.level = floor($n) % 256
      $e.body.mass = $n % 10
      $e.body.awake = not $b
      $e.body = {mass = $k}
      $e.flag = not $b
      $e.label = $s
      $e.path = {$k, 2, 3}
      $e.target = $e
      $e.foe = $e
      $e.pals = {$e}
      if e.pals and #e.pals > 1 then table.insert(e.pals, 1, table.remove(e.pals)) end
      do local !e = $e.foe if & then $B end end
      do local pals = e.pals local !e = pals and pals[$k] if & then $B end end
      if e.pals then for _, !e in ipairs(e.pals) do $B if _ > 2 then break end end end
      $e.pos = $p
      $e.pos.x = $n % 20
      $e.pos.z = $a
      $e.deep.a.b = $p
      $e.deep.a.b.x += $k
      $e.deep.a = {b = {x = $k, y = 2}}
      $e.stock[$s] = $k
      $e.stock[$s] = nil
      $e.stock[$t] = $b and $k or nil
      $e.stock.walk = $b or nil
      $e.grid[$k][$k] = $n % 9
      $e.grid[$k] = $l
      $e.list = $l
      $e.bag[$k] = $i
      $e.bag[$k].n += 1
      $e.bag[$k].at.x = $n % 9
      $e.best = $i
      e.bag[1], e.bag[2] = e.bag[2], e.bag[1]
      e.pos, e.deep.a.b = e.deep.a.b, e.pos
      e[$b and 'x' or 'y'] = $k
      for !k, !t in ipairs(STATES) do $B end
      for !t, !a in pairs(KINDS) do $B end
      for _, !n in ipairs({$n, $n}) do $B end
      for _, !p in pairs({a = $p, b = $p}) do $B end
      e[$b and 'pos' or 'aim'] = $p
      if #e.bag < 6 then table.insert(e.bag, $k, $i) end
      if #e.bag > 3 then table.remove(e.bag, $k) end
      do local !l = $l if #& < 20 then &[#& + 1] = $k end end
      do local !l = $l if #& > 3 then &[#&] = nil end end
      table.sort($l)
      table.sort($e.bag, function(a, b) return a.n > b.n end)
      world.res.hits += $k
      world.res.any = $a
      world.res.map.size = $n % 9
      world.res.map.at = $p
      world.res.map = {size = $k, at = $p, cells = $l}
      world.res[$b and 'hits' or 'misses'] = $k
      total = $n % 50
      GAIN = $k
      tally.n += 1
      rawset(tally, 'm', $k)
      seen[$s] = $k
      kept = $p
      KINDS[$t].speed = $k
      lib.nudge($p, $k)
      lib.act[$t]($e, $n)
      lib.each($l, function(!n) $B end)
      $v:shift($k)
      if $b then $B end
      if $b then $B end
      if $b then $B else $B end
      if $b then $B else $B end
      if $b then $B elseif $b then $B else $B end
      if $b and $b then return end
      do $B end
      for !k = 1, $k do $B end
      for !k = 3, 1, -$k do $B if $b then break end end
      for _, !n in ipairs($l) do $B if _ > 4 then break end end
      for _, !i in ipairs($e.bag) do $B end
      for _, !e in ipairs(@r) do $B if _ > 2 then break end end
      for _, !e in ipairs(world.near($e, 5, $q)) do $B if _ > 2 then break end end
      for _, id in ipairs($e.friends) do local !e = world.get(id) if & then $B end end
      for !e in world.select($q) do $B if &.id > 4 then break end end
      for !e in world.select($q, {order = 'random'}) do $B if &.id > 4 then break end end
      for !s, !a in pairs($p) do $B end
      for _, !n in pairs($l) do $B if _ > 4 then break end end
      for _, !i in pairs($e.bag) do $B if _ > 4 then break end end
      for !t, kind in pairs(KINDS) do e.out += kind.speed $B end
      do local o = $e for !s, v in pairs(o.stock) do o.stock[&] = v < 3 and v + 1 or nil $B break end end
      for !s in pairs(e.stock) do e.stock[&] = $b and $k or nil end
      do local ok, !n = pcall(function() $B return $n end) e.on = ok $B end
      do local i? = 0 while i? < 3 and $b do i? += 1 $B end end
      do local i? = 0 repeat i? += 1 local !n = $n $B until i? > 2 or & > 1 end
      do local i? = 0 ::top?:: i? += 1 do $B end if i? < $k then goto top? end end
      for !k = 1, 3 do if $b then goto next? end do $B end ::next?:: end
      do local !e = world.get($e.target) if & then $B end end
      do local !e = @r[$k] if & ~= nil then $B end end
      do local !p = $e.aim if & then $B end end
      do local !e for o in world.select('m') do if $b then & = o end if o.id > 4 then break end end if & then $B end end
      pcall(function() $B end)
      e.name = select(2, pcall(function() $B error('no') end))
      assert($b or $n)
      if event and $b then world.reject($s) end
      if event and math.random() < 0.5 then $B world.reject() end
      world.tag($e, 'hot')
      world.unt($e, 'hot')
      world.tag($e, 'extra')
      world.unt($e.id, 'extra')
      if $b and $b then world.unt($e, 'm') end
      if $b and $b then world.del($e) end
      if world.count('') < 14 then world.spawn{prototype = world.first(''), data = {pos = $p}} end
      world.emit('seen', {what = $a})
      world.run($b and 'drift' or 'shuffle')
      print($a, $a)
      print(tostring({}))""";

  /** Statements that hold stored values while those are written, moved and replaced. */
  private static final String HELD_VALUES =
      """
      local !p = $h
      local !p = $h
      local !i = e.bag[$k]
      local !i = $e.best
      local !l = e.grid[$k]
      local !l = $e.list
      local !l = world.res.map.cells
      local !e = world.get(e.target) or e
      @p.x = (@p.x + $k) % 50
      @p.x = (@p.x + $k) % 50
      @i.n += 1
      @i.at.x += 1
      e.foe = world.get(e.target) or e
      @i.at = $h
      @l[$k] += 1
      e.out = (e.out * 3 + $h.x) % 1000
      e.out = (e.out * 3 + @i.n + @l[$k]) % 1000
      $h.x += 1
      $h.more = $k
      $e.pos = {x = $k + 10, y = 0}
      $e.pos = $h
      e.deep.a.b = $h
      e.deep.a = {b = {x = $k + 20, y = 0}}
      $e.best = e.bag[$k]
      e.bag[$k] = {name = 'new', n = $k + 30, at = $h}
      e.bag[1], e.bag[2] = e.bag[2], e.bag[1]
      table.insert(e.bag, table.remove(e.bag, 1))
      table.sort(e.bag, function(a, b) return a.at.x > b.at.x end)
      e.grid[$k] = {$k, 40, 41}
      e.grid[$k][$k] += 1
      $e.list = e.grid[$k]
      e.list[$k] += 1
      world.res.map.at = $h
      world.res.map.cells[$k] += 1
      world.res.map = {size = 1, at = $h, cells = e.list}
      world.run(e.on and 'drift' or 'shuffle')
      if e.x % 2 == 0 then $H end
      if e.on then $H else $H end
      for !k = 1, 2 do $H end
      for _, !i in ipairs(e.bag) do $H end
      for _, !p in pairs(e.deep.a) do $H end
      for _, !l in pairs(e.grid) do $H end
      for name, v in pairs($h) do e.out += #name + v $H end
      e.deep.a[$b and 'c' or 'a'] = $b and $h or nil
      do local l = e.grid[$k] table.insert(l, $k, table.remove(l)) end
      if #e.bag < 6 then e.bag[#e.bag + 1] = {name = 'n', n = $k, at = $h} else e.bag[#e.bag] = nil end
      if #e.bag > 3 then table.remove(e.bag, $k) else table.insert(e.bag, $k, {name = 'n', n = 2, at = {x = 1, y = 1}}) end
      do local bag = e.bag table.insert(bag, $k, {name = 'n', n = 1, at = $h}) $H e.best = table.remove(bag, $k) end
      do local i? = 0 ::top?:: i? += 1 do $H end if i? < 2 then goto top? end end
      (function() $H end)()""";

  /** Statements that copy and change small tables, and seldom let one escape. */
  private static final String LOCAL_TABLES =
      """
      local !u = $u
      local !u = $u
      local !u = {} &.x = $k &.y = 1
      local !u = {x = $k, y = 1, inner = $u}
      local !f = function(!k) $T return $u.x end
      local !n = $u.x
      local !u = {x = $k, y = 1} if e.on then &.x += 1 end
      local !u = e.on and @u or {x = $k, y = 1}
      @u = $u
      @u.y = $k
      for _ = 1, $k do @u.y += 1 end
      @u, @u = @u, @u
      @u.x = @u.x + $k
      @u.x += 1
      @u.x, @u.y = @u.y, @u.x
      @u.z = $k
      @u.z = e.rare
      @u.inner = $u
      @n = @f($k)
      lib.nudge(@u, $k)
      setmetatable(@u, lib.Vec)
      e.out = (e.out * 3 + $u.x + (@u.z or 0)) % 1000
      e.out = (e.out * 3 + (@u.inner or @u).x + (@u.dot and 1 or 0)) % 1000
      if e.x % 2 == 0 then $T end
      if $k == 2 then $T else $T end
      if $k == 2 and e.on then return end
      for !k = 1, $k do $T end
      for !k = 1, 3 do $T if & == e.n then break end $T end
      do local i? = 0 ::top?:: i? += 1 do $T end if i? < $k then goto top? end end
      do if e.on then goto skip? end do $T end ::skip?:: end
      (function() $T end)()""";

  /** By kind. */
  static final Map<Character, List<String>> TEMPLATES =
      Map.ofEntries(
          kind('B', STATEMENTS),
          kind('H', HELD_VALUES),
          kind('T', LOCAL_TABLES),
          // A table that need not be made.
          kind(
              'u',
              "@u\n@u\n({x = $k, y = 1})\nvec($k, 2)\n(e.on and $u or $u)\n(lib.pick(e.x > 2, $u, $u))"),
          // A stored object, which may be in a variable.
          kind('h', "@p\ne.pos\n$e.pos\ne.deep.a.b\ne.bag[$k].at\ne.best.at\nworld.res.map.at"),
          kind('n', NUMBERS),
          // A position from 1 to 3.
          kind('k', "1\n2\n3\n@k\n@k\n(e.id % 3 + 1)\n(world.tick % 3 + 1)\nmath.random(3)"),
          // A state's name.
          kind('t', "'idle'\n'walk'\n@t\n$e.state\ne.state\nNEXT[$t]\nSTATES[$k]"),
          kind(
              's',
              """
              'é'
              'a rather long name, which costs steps to hash, to compare and to store in a field'
              @s
              @s
              $t
              $e.name
              $e.label
              $i.name
              ($t .. $k)
              ($t .. ':' .. $k)
              type($a)
              ($t):upper()
              ('%d'):format($k)"""),
          kind(
              'b',
              """
              true
              false
              @b
              $e.on
              $e.flag
              $e.body.awake
              ($n < $n)
              ($n >= $n)
              ($n == $n)
              ($k ~= $k)
              ($t == 'idle')
              ($s ~= $s)
              ($a == $a)
              ($a == nil)
              ($e == $e)
              ($p == $p)
              ($v < $v)
              (not $a)
              ($b and $b)
              ($b or $b)
              (math.random() < 0.5)
              (getmetatable($p) == lib.Vec)
              world.has($e, 'hot')
              world.exists($e.target)"""),
          // An entity.
          kind(
              'e',
              """
              e
              e
              e
              e
              @e
              @e
              @e
              (world.get(e.target) or e)
              (world.first('hot') or e)
              ({e, @e})[2]
              (lib.pick($b, e, $e))"""),
          kind('q', "'m'\n'm'\n'hot'\n''\n'm hot'\n'm body:in'"),
          // Anything with an x and a y.
          kind(
              'p',
              """
              @p
              @p
              @p
              $e.pos
              $e.pos
              $e.deep.a.b
              $i.at
              world.res.map.at
              KINDS[$t].at
              kept
              $v
              ({x = $n, y = $n})
              ({x = $n, y = $n})
              ({at = $p}).at
              ($b and $p or $p)
              (lib.pick($b, $p, $p))"""),
          // An instance of the vector class.
          kind(
              'v',
              """
              @v
              @v
              @v
              ORIGIN
              vec($n, $n)
              vec($k, 1)
              ($v + $p)
              ($v * $n)
              ($n * $v)
              (-$v)
              $v:shift($k)
              ($b and $v or $v)"""),
          // A list of at least three numbers.
          kind(
              'l',
              """
              @l
              @l
              $e.list
              $e.list
              $e.path
              $e.grid[$k]
              world.res.map.cells
              PRIMES
              ({$n, $n, $n})
              ({$k, lib.pass($n, $n)})
              ({table.unpack($l)})"""),
          // An item of a bag.
          kind('i', "@i\n@i\n$e.bag[$k]\ne.bag[1]\n$e.best\n({name = $s, n = $k, at = $p})"),
          // Anything that can be stored.
          kind(
              'a',
              """
              nil
              @a
              @a
              $n
              $s
              $b
              $e
              $p
              $l
              $e.any
              $e.rare
              $e.aim
              $e.pos.z
              $e.list[7]
              @v.z
              world.res.any
              ($a and $a)
              ($a or $a)"""));

  private EverydayGrammar() {}

  private static Map.Entry<Character, List<String>> kind(char kind, String templates) {
    return Map.entry(kind, templates.lines().toList());
  }
}
