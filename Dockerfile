FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=0.0.0-dev
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /image/fleetgate ./cmd/fleetgate
# envtest, which `dev` links in, makes this directory as any command starts, and panics if it cannot.
RUN mkdir -p /image/tmp/kubebuilder-envtest

FROM scratch
COPY --from=build /image /
USER 65532:65532
ENTRYPOINT ["/fleetgate"]
