# A cluster Secret inside a Helm release is denied before Helm applies anything.
expect: deny
write:
  helmRelease:
    objects:
      - {base: cluster-secret, stringData: {config: "bearerToken: planted-token"}}
