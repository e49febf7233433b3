# Players steer a bird, eat grain to grow, and catch smaller birds. Each sees only what is near.
name: arena
hz: 20

resources:
  rules: {size: 160, sight: 36}
  scores: {}

views:
  play:
    query: bird|grain
    tags: bird grain
    # Where a bird is heading is not listed, so it never reaches a player.
    fields: [x, y, radius, color, owner]
    near: {query: bird, where: e.owner == player, radius: 36}
    resources: [rules, scores]
    events: [caught]
    sends: [steer]

modules:
  birds:
    scriptFile: birds.lua

systems:
  - name: join
    on: player.joined
    script: function(event) require("birds").hatch(event.sender) end

  - name: leave
    on: player.left
    script: function(event) world.del(require("birds").of(event.sender)) end

  - name: steer
    on: steer
    # A player chooses a direction and nothing else, so it cannot go faster by lying.
    script: |
      function(event)
        local bird, dx, dy = require("birds").of(event.sender), event.data.dx, event.data.dy
        local length = math.max(1, math.sqrt(dx * dx + dy * dy))
        bird.dx, bird.dy = dx / length, dy / length
      end

  - name: move
    query: bird
    script: |
      function(e, dt)
        e.radius = math.min(6, 1.5 + math.sqrt(e.score) / 3)
        local step = (28 - 2 * e.radius) * dt
        e.x = math.clamp(e.x + e.dx * step, 0, world.res.rules.size)
        e.y = math.clamp(e.y + e.dy * step, 0, world.res.rules.size)
      end

  - name: peck
    query: bird
    against: grain
    within: 6
    script: |
      function(bird, grain)
        if not require("birds").covers(bird, grain) then return end
        bird.score += 1
        world.del(grain)
      end

  - name: catch
    query: bird
    against: bird
    within: 6
    script: |
      function(hunter, prey)
        local birds = require("birds")
        if hunter.radius < 1.2 * prey.radius or not birds.covers(hunter, prey) then return end
        hunter.score += prey.score // 2
        world.emit("caught", {hunter = hunter.owner, prey = prey.owner})
        world.del(prey)
        birds.hatch(prey.owner)
      end

  - name: scatter
    script: |
      function()
        local size = world.res.rules.size
        for i = world.count("grain") + 1, 200 do
          local x, y = math.random() * size, math.random() * size
          world.ent("grain", {x = x, y = y, radius = 0.6, color = "#ffc247"})
        end
      end

  - name: scores
    stage: post
    script: |
      function()
        local scores = {}
        for bird in world.select("bird") do scores[bird.owner] = bird.score end
        world.res.scores = scores
      end
