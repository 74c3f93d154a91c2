# Start:    docker compose up --build --detach --wait
# Sign in:  docker compose exec api canonry token --link
name: canonry

x-role: &role
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env # Any other CANONRY_ setting goes here.
      required: false
  environment:
    CANONRY_DATABASE_URL: postgresql://canonry@postgres/canonry
    PGPASSWORD: ${POSTGRES_PASSWORD:-canonry} # Apart from the URL, so it needs no escaping.
    CANONRY_REDIS_URL: redis://valkey/0
    CANONRY_URL: ${CANONRY_URL:-http://127.0.0.1:8740}
  volumes:
    - home:/var/lib/canonry # secret.key, which the API and the workers must share
    - cache:/var/cache/canonry # the embedding model
  extra_hosts:
    - host.docker.internal:host-gateway # for a model server on the host

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    # An error's details and statement can quote a story.
    command: [postgres, --log_error_verbosity=terse, --log_min_error_statement=panic]
    environment:
      POSTGRES_USER: canonry
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-canonry}
      POSTGRES_INITDB_ARGS: >-
        --encoding=UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the server that runs the first set-up answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=canonry]
      interval: 5s
      start_period: 1m

  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    command: [valkey-server, --save, ""] # It holds nothing that Postgres does not.
    healthcheck:
      test: [CMD, valkey-cli, -e, ping]
      interval: 5s

  migrate:
    <<: *role
    command: [canonry, migrate]
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *role
    command: [canonry, api, --host, 0.0.0.0]
    restart: unless-stopped
    ports:
      - 127.0.0.1:8740:8740
    depends_on: &migrated
      migrate: { condition: service_completed_successfully }
      valkey: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8740/readyz")
      interval: 10s
      start_period: 1m

  worker:
    <<: *role
    command: [canonry, worker]
    restart: unless-stopped
    depends_on: *migrated
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - |
          import asyncio, os, sys
          from canonry_engine.health import check_services
          from canonry_engine.settings import Settings
          checks = asyncio.run(check_services(Settings.from_env(os.environ)))
          sys.exit(" ".join(check.detail for check in checks if not check.ok) or 0)
      interval: 1m
      start_period: 1m

volumes:
  postgres:
  home:
  cache:
