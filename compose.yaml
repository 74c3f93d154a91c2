# Start:    docker compose up --build --detach --wait
# Sign in:  docker compose exec api canonry token --link
# Scale:    docker compose up --detach --scale api=2 --scale worker=4
# Profiles: tls, monitoring and ollama. docs/deploying.md describes them.
name: canonry

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-image: &image
  <<: *confined
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true

x-role: &role
  <<: *image
  stop_grace_period: 30s # Longer than CANONRY_DRAIN_SECONDS.
  env_file:
    - path: .env # Any other CANONRY_ setting goes here.
      required: false
  environment:
    CANONRY_DATABASE_URL: postgresql://canonry@postgres/canonry
    PGPASSFILE: /secrets/database/pgpass
    CANONRY_REDIS_URL: redis://valkey/0
    CANONRY_URL: ${CANONRY_URL:-http://127.0.0.1:8740}
    CANONRY_ALLOWED_HOSTS: ${CANONRY_DOMAIN:-},${CANONRY_ALLOWED_HOSTS:-}
    CANONRY_CORS_ORIGINS: ${CANONRY_CORS_ORIGINS:-}
    CANONRY_TRUSTED_PROXIES: "*" # The API is not published, so only the proxies reach it.
    CANONRY_METRICS_TOKEN_FILE: /secrets/monitoring/metrics-token
  volumes:
    - home:/var/lib/canonry # secret.key and the backups
    - cache:/var/cache/canonry # the embedding model
    - database-secrets:/secrets/database:ro
    - monitoring-secrets:/secrets/monitoring:ro
  extra_hosts:
    - host.docker.internal:host-gateway # for a model server on the host

x-proxy: &proxy
  <<: *confined
  image: caddy:2
  cap_add: [NET_BIND_SERVICE]
  restart: unless-stopped
  volumes:
    - ./deploy/proxy:/etc/caddy:ro
    - certificates:/data
  depends_on:
    api: { condition: service_healthy }

services:
  secrets:
    <<: *image
    command: [make-secrets, /secrets]
    network_mode: none
    volumes:
      - database-secrets:/secrets/database
      - monitoring-secrets:/secrets/monitoring

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    # An error's details and statement can quote a story.
    command: [postgres, --log_error_verbosity=terse, --log_min_error_statement=panic]
    environment:
      POSTGRES_USER: canonry
      POSTGRES_PASSWORD_FILE: /secrets/database/password
      POSTGRES_INITDB_ARGS: >-
        --encoding=UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes:
      - postgres:/var/lib/postgresql
      - database-secrets:/secrets/database:ro
    depends_on: &generated
      secrets: { condition: service_completed_successfully }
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
      test: [CMD, python, -m, canonry_store.live.probe]
      interval: 30s
      start_period: 1m

  proxy:
    <<: *proxy
    command: [caddy, run, --config, /etc/caddy/plain.Caddyfile, --adapter, caddyfile]
    ports:
      - ${CANONRY_PUBLISH:-127.0.0.1:8740}:8740
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8740/healthz"]
      interval: 10s

  tls:
    <<: *proxy
    profiles: [tls]
    command: [caddy, run, --config, /etc/caddy/tls.Caddyfile, --adapter, caddyfile]
    environment:
      CANONRY_DOMAIN: ${CANONRY_DOMAIN:-localhost}
    ports: ["80:80", "443:443"]

  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    depends_on: *generated
    volumes:
      - ./deploy/monitoring:/etc/prometheus:ro
      - monitoring-secrets:/secrets/monitoring:ro
      - prometheus:/prometheus

  grafana:
    <<: *confined
    profiles: [monitoring]
    image: grafana/grafana:12.2.0
    restart: unless-stopped
    depends_on: *generated
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/monitoring/grafana-password
      # Nothing leaves the machine.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/monitoring/grafana:/etc/grafana/provisioning:ro
      - monitoring-secrets:/secrets/monitoring:ro
      - grafana:/var/lib/grafana

  ollama:
    profiles: [ollama]
    image: ollama/ollama
    restart: unless-stopped
    volumes:
      - ollama:/root/.ollama

volumes:
  postgres:
  home:
  cache:
  database-secrets:
  monitoring-secrets:
  certificates:
  prometheus:
  grafana:
  ollama:
