# It is not called, so nothing is known.
expect: quiet
base: docker-hub
config: {allowHosts: [registry-1.docker.io]}
