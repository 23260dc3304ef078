# One image for the coordinator, the broker and the workers. compose.yaml starts them; see docs/scaling.md.
FROM debian:12 AS build
WORKDIR /source
COPY . .
RUN scripts/package deb

FROM debian:12-slim
COPY --from=build /source/build-package/*.deb /tmp/
COPY scripts/get-engine /tmp/
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes /tmp/cadre_*.deb nats-server \
    && useradd --create-home cadre \
    && runuser --user cadre -- /tmp/get-engine \
    && rm -rf /tmp/* /var/lib/apt/lists/*

USER cadre
WORKDIR /home/cadre
ENV LANG=C.UTF-8
# A new volume takes its owner and its first files from the folder that it covers.
RUN mkdir broker && cadre init coordinator && cadre init worker
COPY --chown=cadre data/containers/coordinator.toml coordinator/config.toml
COPY --chown=cadre data/containers/worker.toml worker/config.toml
ENTRYPOINT ["cadre"]
