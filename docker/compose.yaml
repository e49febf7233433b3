# One server with its data in a volume. It makes an admin token at its first start and prints it,
# unless HATCHERY_ADMIN_TOKEN is set.
name: hatchery

services:
  hatchery:
    image: hatchery
    # Built here, and never fetched by that name from a registry.
    pull_policy: never
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [serve, --demo]
    environment:
      - HATCHERY_ADMIN_TOKEN
    ports:
      - 127.0.0.1:8420:8420
    volumes:
      - data:/data
    mem_limit: 2g
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    # Time to finish requests and write a snapshot of each world.
    stop_grace_period: 1m
    restart: unless-stopped

volumes:
  data:
