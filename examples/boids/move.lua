local SPEED = 35

return function(e, dt)
  e.x = (e.x + e.vx * SPEED * dt) % world.res.size
  e.y = (e.y + e.vy * SPEED * dt) % world.res.size
end
