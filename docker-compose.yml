# A Temporal server for a team that uses abcd. See docs/team.md.
name: abcd

x-password: &password ${POSTGRES_PASSWORD:-temporal}
x-tools: &tools
  image: temporalio/admin-tools:1.31.0
  entrypoint: [/bin/sh, -euc]

services:
  postgres:
    image: postgres:16.13-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, temporal]
      interval: 5s
      retries: 24

  # Creates the two databases, or migrates them to this version. It changes nothing when run again.
  schema:
    <<: *tools
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      SQL_PASSWORD: *password
    command:
      - |
        migrate() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u temporal --db $$1"
          $$tool create
          $$tool setup-schema -v 0.0
          $$tool update-schema -d "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        migrate temporal temporal
        migrate temporal_visibility visibility

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    depends_on:
      schema: { condition: service_completed_successfully }
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic-config.yaml
    configs:
      - { source: dynamic-config, target: /etc/temporal/dynamic-config.yaml }
    ports:
      - 127.0.0.1:7233:7233
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 5s
      retries: 24

  # Creates the namespace and abcd's search attributes. It too changes nothing when run again.
  namespace:
    <<: *tools
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    command:
      - |
        operator() { temporal operator "$$@" --namespace abcd; }
        # The port opens before the server is ready, and a new namespace takes a moment to be known.
        for try in $$(seq 90); do
          { operator namespace describe >/dev/null 2>&1 || operator namespace create --retention 365d; } &&
            operator search-attribute create --type Keyword --name AbcdItem &&
            operator search-attribute create --type Keyword --name AbcdState &&
            operator search-attribute create --type Keyword --name AbcdOrigin &&
            operator search-attribute create --type Keyword --name AbcdHome &&
            operator search-attribute create --type Datetime --name AbcdDeadline &&
            exit
          sleep 1
        done
        exit 1

  ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    depends_on:
      namespace: { condition: service_completed_successfully }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: abcd
    ports:
      - 127.0.0.1:8233:8080
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 5s
      retries: 24

configs:
  dynamic-config:
    content: |
      frontend.enableServerVersionCheck:
        - value: false

volumes:
  database:
