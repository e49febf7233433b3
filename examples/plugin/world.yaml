# Moons that a Java system moves. It needs `serve --plugins examples/plugin/target`.
name: moons

systems:
  - name: scatter
    stage: startup
    script: |
      function()
        for i = 1, 2000 do
          local distance = 20 + math.random() * 80
          world.ent("moon", {x = distance, y = 0, rate = 200 / distance ^ 1.5})
        end
      end

  - name: orbit
    native: orbit
