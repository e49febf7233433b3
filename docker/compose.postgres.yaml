# Adds PostgreSQL as the store, and Prometheus:
#   docker compose -f compose.yaml -f compose.postgres.yaml up
services:
  hatchery:
    environment:
      HATCHERY_ADMIN_TOKEN: ${HATCHERY_ADMIN_TOKEN:?choose an admin token}
      HATCHERY_DATABASE: jdbc:postgresql://postgres/hatchery?user=hatchery&password=${POSTGRES_PASSWORD}
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: docker.io/library/postgres:15
    environment:
      POSTGRES_USER: hatchery
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password of letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is not yet open while the database is first being set up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hatchery]
      interval: 2s
      retries: 30
    restart: unless-stopped

  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    configs:
      - source: prometheus
        target: /etc/prometheus/prometheus.yml
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - prometheus:/prometheus
    restart: unless-stopped

configs:
  prometheus:
    content: |
      scrape_configs:
        - job_name: hatchery
          scrape_interval: 10s
          authorization:
            credentials: "${PROMETHEUS_TOKEN:-${HATCHERY_ADMIN_TOKEN}}"
          static_configs:
            - targets: ["hatchery:8420"]

volumes:
  postgres:
  prometheus:
