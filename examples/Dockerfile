# In a clone of deeptrawl:
#   docker build --file examples/Dockerfile --tag deeptrawl .
#   docker run --rm --init --volume deeptrawl:/data deeptrawl harvest https://parts.example/stock --out stock
FROM node:22-bookworm-slim AS build
WORKDIR /build
COPY package.json package-lock.json tsconfig.json LICENSE README.md ./
COPY scripts scripts
COPY seeds seeds
COPY templates templates
COPY src src
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends chromium \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /build /opt/deeptrawl
RUN install --directory --owner node --group node /data
USER node
WORKDIR /data
VOLUME /data
ENTRYPOINT ["node", "/opt/deeptrawl/dist/cli.js"]
CMD ["--help"]
