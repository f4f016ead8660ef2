# A short name is an official image on Docker Hub.
expect: warn
base: docker-hub
config: {allowHosts: [registry-1.docker.io, auth.docker.io]}
