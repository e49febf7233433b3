# Wolves eat sheep, sheep eat grass, and grass grows back. Their numbers rise and fall in turn.
name: wolves
hz: 20
wrap: [{resource: p.size}, {resource: p.size}]

resources:
  p:
    size: 60
    regrowth: 30 # ticks
    sheep: {count: 200, meal: 4, births: 0.04}
    wolf: {count: 80, meal: 40, births: 0.05}
  census: {sheep: 0, wolves: 0, grass: 0}

grids:
  # The ticks until there is grass again.
  bare: {size: [{resource: p.size}, {resource: p.size}], type: word, wrap: true}

modules:
  animal:
    script: |
      -- One day of an animal's life. `eat` says whether it found a meal where it is.
      return function(e, kind, eat)
        local size = world.grid.bare.width
        e.x, e.y = (e.x + math.random(-1, 1)) % size, (e.y + math.random(-1, 1)) % size
        e.energy += (eat(e) and kind.meal or 0) - 1
        if e.energy < 0 then
          world.del(e)
        elseif math.random() < kind.births then
          e.energy /= 2
          world.spawn{prototype = e}
        end
      end

systems:
  - name: sow
    stage: startup
    grid: bare
    script: function() return math.max(0, math.random(-world.res.p.regrowth, world.res.p.regrowth)) end

  - name: release
    stage: startup
    script: |
      function()
        for _, name in ipairs{"sheep", "wolf"} do
          local kind = world.res.p[name]
          for i = 1, kind.count do
            local x, y = world.grid.bare:pick(0)
            world.ent(name, {x = x, y = y, energy = math.random(2 * kind.meal)})
          end
        end
      end

  - name: graze
    query: sheep
    order: random
    script: |
      local live, bare = require("animal"), world.grid.bare
      local function eat(e)
        if bare:get(e.x, e.y) > 0 then return false end
        bare:set(e.x, e.y, world.res.p.regrowth)
        return true
      end
      return function(e) live(e, world.res.p.sheep, eat) end

  - name: hunt
    query: wolf
    order: random
    script: |
      local live = require("animal")
      local function eat(e)
        local prey = world.near(e, 0, "sheep", {live = true})
        if #prey > 0 then world.del(prey[math.random(#prey)]) end
        return #prey > 0
      end
      return function(e) live(e, world.res.p.wolf, eat) end

  - name: grow
    grid: bare
    script: function(x, y, ticks) return math.max(0, ticks - 1) end

  - name: census
    stage: post
    script: |
      function()
        local sheep, wolves = world.count("sheep"), world.count("wolf")
        world.res.census = {sheep = sheep, wolves = wolves, grass = world.grid.bare:count(0)}
      end
