# Settings go in a .env file beside this one. See docs/deploying.md.
x-part: &part
  build: .
  env_file: .env
  environment:
    PUBLIC_URL: ${PUBLIC_URL:?Set it to the address that people use}
    SECRET_KEY: ${SECRET_KEY:?Set it to 50 random characters or more}
    DATABASE_URL: postgresql://companion:${POSTGRES_PASSWORD}@postgres/companion
    BROKER_URL: redis://valkey
    # A checkout reads the same .env, where these would name places outside the container.
    DATA_DIR: /data
    CACHE_DIR: /cache
    HOST: 0.0.0.0
    PORT: 8000
    # Only this machine reaches the port, and its proxy arrives from Docker's own network.
    FORWARDED_ALLOW_IPS: 172.16.0.0/12,192.168.0.0/16
  volumes: [data:/data, cache:/cache]
  init: true
  restart: unless-stopped
  logging: &rotated {driver: local}  # Docker's default keeps every line for ever.
  depends_on:
    setup: {condition: service_completed_successfully}

services:
  setup:
    <<: *part
    command: [setup]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      valkey: {condition: service_started}
  web:
    <<: *part
    command: [web]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 2m
  worker:
    <<: *part
    command: [worker]
  timer:
    <<: *part
    command: [timer]
  model:
    <<: *part
    command: [model]
    profiles: [builtin]
  postgres:
    # Another major version cannot read the volume. To change it, back up and restore.
    image: pgvector/pgvector:pg18
    # A failed statement and its details quote users' text.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse, -c, jit=off]
    environment:
      POSTGRES_USER: companion
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to random letters and digits}
    volumes: [postgres:/var/lib/postgresql]
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=companion]
      interval: 2s
      retries: 60
    restart: unless-stopped
    logging: *rotated
  valkey:
    image: valkey/valkey:8
    # It carries only wake-ups, so it keeps nothing.
    command: [valkey-server, --save, ""]
    restart: unless-stopped
    logging: *rotated

volumes:
  cache:
  data:
  postgres:
