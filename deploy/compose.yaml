# cp env.example .env, fill it in, then: docker compose up --build --detach
name: duecourse

x-app: &app
  image: duecourse
  pull_policy: never
  env_file: .env
  environment:
    DATA_DIR: /var/lib/duecourse
    DATABASE_URL: postgres://duecourse:${DATABASE_PASSWORD:?set it in .env}@postgres:5432/duecourse
    BROKER_URL: redis://redis:6379/0
    POSTGRES_PASSWORD: ""  # the superuser's password is not for the product
  volumes:
    - data:/var/lib/duecourse
  init: true
  restart: unless-stopped
  stop_grace_period: 75s  # a worker takes up to 60 seconds to finish what it holds
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  migrate:
    <<: *app
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: duecourse migrate
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *app
    ports:
      - 127.0.0.1:8000:8000  # for your HTTPS proxy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s

  beat:
    <<: *app
    command: duecourse worker --beat --queues clock

  scans:
    <<: *app
    command: duecourse worker --queues scans

  mail:
    <<: *app
    command: duecourse worker --queues mail

  feeds:
    <<: *app
    command: duecourse worker --queues feeds

  postgres:
    image: postgres:17
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      DATABASE_PASSWORD: ${DATABASE_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./role.sql:/docker-entrypoint-initdb.d/role.sql:ro
    healthcheck:
      # Over TCP, which the server that runs role.sql does not listen on.
      test: pg_isready --host 127.0.0.1
      interval: 5s
      retries: 30
    shm_size: 256mb
    restart: unless-stopped

  redis:
    image: redis:7
    # Its messages only wake workers, so nothing in it needs saving.
    command: [redis-server, --save, "", --appendonly, "no"]
    restart: unless-stopped

volumes:
  data:
  postgres:
