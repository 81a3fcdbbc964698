# From the repository's root: docker build -f packaging/Dockerfile -t hdesk .
FROM node:22-bookworm-slim AS interface
WORKDIR /source/ui
COPY ui/package.json ui/package-lock.json ui/.npmrc ./
RUN npm ci --no-audit --no-fund
COPY . /source
RUN npm run build

FROM rust:1.95-bookworm AS engine
WORKDIR /source
COPY . .
COPY --from=interface /source/ui/dist ui/dist
RUN cargo build --release --locked --package hdesk

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --home-dir /data --create-home hdesk
COPY --from=engine /source/target/release/hdesk /usr/bin/hdesk
USER hdesk
ENV HDESK_DATA_DIR=/data
VOLUME /data
EXPOSE 8787
ENTRYPOINT ["hdesk"]
CMD ["serve", "--listen", "0.0.0.0:8787"]
