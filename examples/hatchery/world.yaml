# Eggs hatch, chicks grow up and hens lay. Each step of the life cycle is a change of tags, and
# each system sees only the entities whose tags it names. `serve --demo` runs this world.
name: hatchery
hz: 30

resources:
  yard: {width: 200, height: 160}
  capacity: 900
  census: {eggs: 0, chicks: 0, hens: 0}

templates:
  egg:
    tags: egg
    data: {age: 0, radius: 0.7, color: "#f3ead7"}

systems:
  - name: first-clutch
    stage: startup
    script: |
      function()
        local yard = world.res.yard
        for i = 1, 300 do
          local x, y = math.random() * yard.width, math.random() * yard.height
          world.spawn{template = "egg", data = {x = x, y = y, age = math.random() * 4}}
        end
      end

  - name: age
    query: egg|bird
    script: function(e, dt) e.age += dt end

  - name: hatch
    query: egg
    script: |
      function(e)
        if e.age < 4 then return end
        world.unt(e, "egg")
        world.tag(e, "bird chick")
        e.heading, e.speed = math.random() * 2 * math.pi, 9
        e.radius, e.color = 0.9, "#ffd24a"
      end

  - name: grow-up
    query: chick
    script: |
      function(e)
        if e.age < 10 then return end
        world.unt(e, "chick")
        world.tag(e, "hen")
        e.speed, e.radius, e.color = 4, 1.4, "#e8744f"
      end

  - name: wander
    query: bird
    script: |
      function(e, dt)
        local yard = world.res.yard
        e.heading += (math.random() - 0.5) * 12 * dt
        e.x = (e.x + math.cos(e.heading) * e.speed * dt) % yard.width
        e.y = (e.y + math.sin(e.heading) * e.speed * dt) % yard.height
      end

  - name: lay
    query: hen
    script: |
      function(e, dt)
        local census = world.res.census
        local room = 1 - (census.chicks + census.hens) / world.res.capacity
        if math.random() < 0.4 * room * dt then
          world.spawn{template = "egg", data = {x = e.x, y = e.y}}
        end
        if e.age > 18 and math.random() < 0.3 * dt then world.del(e) end
      end

  - name: census
    stage: post
    script: |
      function()
        world.res.census = {
          eggs = world.count("egg"), chicks = world.count("chick"), hens = world.count("hen"),
        }
      end
