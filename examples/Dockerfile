# In a clone of deeptrawl:
#   docker build --file examples/Dockerfile --tag deeptrawl .
#   docker run --rm --init --volume deeptrawl:/data deeptrawl harvest https://parts.example/stock --out stock
FROM node:22-bookworm-slim AS build
WORKDIR /build
COPY . .
RUN npm ci --ignore-scripts && npm pack --pack-destination /tmp

FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends chromium \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /tmp/deeptrawl-*.tgz /tmp/
RUN npm install --global --ignore-scripts /tmp/deeptrawl-*.tgz \
  && npm cache clean --force \
  && install --directory --owner node --group node /data
USER node
WORKDIR /data
VOLUME /data
ENTRYPOINT ["deeptrawl"]
CMD ["--help"]
