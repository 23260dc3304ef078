# A coordinator, NATS and two workers on one host. docs/scaling.md has the commands.
name: cadre

x-image: &image
  build: {context: ., dockerfile: Containerfile}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]

x-cadre: &cadre
  <<: *image
  depends_on: [broker]
  environment:
    CADRE_QUEUE_KEY: ${CADRE_QUEUE_KEY:?put one in .env, from `openssl rand -hex 32`}
  # The sandbox for a model's code makes a user namespace and mounts /proc in it, which the defaults forbid.
  security_opt: ["no-new-privileges:true", seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

services:
  broker:
    <<: *image
    entrypoint: [nats-server, --jetstream, --store_dir, /home/cadre/broker]
    volumes: ["broker:/home/cadre/broker"]

  coordinator:
    <<: *cadre
    command: [serve]
    working_dir: /home/cadre/coordinator
    ports: ["127.0.0.1:8765:8765"]
    volumes: ["workspace:/home/cadre/coordinator"]

  worker:
    <<: *cadre
    command: [worker]
    working_dir: /home/cadre/worker
    deploy: {replicas: 2}
    volumes: ["models:/home/cadre/worker/models"]

volumes:
  broker:
  models:
  workspace:
