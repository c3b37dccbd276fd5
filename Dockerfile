ARG BASE=debian:bookworm-slim
ARG MICROMAMBA=mambaorg/micromamba:2

FROM ${MICROMAMBA} AS micromamba

FROM ${BASE} AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/
WORKDIR /source
COPY scripts/deps scripts/toolchain scripts/
RUN scripts/deps build && scripts/toolchain
COPY . .
RUN make CFLAGS=-O2 && packaging/rootfs build/oncostage /image

FROM scratch
COPY --from=build /image /
USER 10001:10001
# Give options as variables, so that the health check sees them too.
ENV PATH=/usr/bin ONCOSTAGE_LISTEN=0.0.0.0:8080 ONCOSTAGE_DATA_DIR=/data OPENBLAS_NUM_THREADS=1
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["oncostage", "health"]
ENTRYPOINT ["oncostage"]
CMD ["serve"]
