# Any image with Rust 1.95, a C compiler and glibc's static libraries will do.
ARG BUILDER=rust:1.95-bookworm

FROM ${BUILDER} AS build
WORKDIR /src
COPY Cargo.toml Cargo.lock README.md ./
COPY src src
# Linked statically, so that the image needs nothing else. Naming the target keeps that flag from build scripts.
RUN target=$(rustc --print host-tuple) \
    && RUSTFLAGS="-C target-feature=+crt-static" cargo build --release --locked --bin forecheck --target "$target" \
    && cp "target/$target/release/forecheck" /forecheck

FROM scratch
COPY --from=build /forecheck /forecheck
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/forecheck"]
CMD ["serve"]
