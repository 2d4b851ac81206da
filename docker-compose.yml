# A team server. docs/operations.md says how to start it.
name: weldweb

x-weldweb: &weldweb
  image: weldweb
  pull_policy: never
  init: true
  restart: unless-stopped
  # Workers put their jobs back within 20 s.
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  environment:
    DATABASE_URL: postgresql://weldweb@postgres/weldweb
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put a password for the database in .env}
    CELERY_BROKER_URL: redis://redis/0
  env_file: [{ path: .env, required: false }]
  volumes: [data:/data]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  logging: &logging
    driver: local

x-checks: &checks
  interval: 1m
  timeout: 30s
  start_period: 5m

services:
  web:
    <<: *weldweb
    build: .
    command: [weldweb, serve, --no-worker, --host, 0.0.0.0]
    ports: ["${WELDWEB_LISTEN:-127.0.0.1:8000}:8000"]
    healthcheck:
      <<: *checks
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/api/health')

  worker-short:
    <<: *weldweb
    command: [weldweb, worker, --queues, short]
    healthcheck:
      <<: *checks
      test: [CMD, weldweb, worker, --queues, short, --check]

  worker-training: &training
    <<: *weldweb
    command: [weldweb, worker, --queues, training]
    healthcheck:
      <<: *checks
      test: [CMD, weldweb, worker, --queues, training, --check]

  worker-gpu:
    <<: *training
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: weldweb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a password for the database in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, weldweb]
      interval: 5s
      start_period: 1m
    logging: *logging

  redis:
    image: redis:7
    user: redis
    restart: unless-stopped
    # It holds only the ids of jobs, which workers send again from the database.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    logging: *logging

volumes:
  data:
  postgres:
