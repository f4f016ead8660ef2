# The release brings the cluster Secret.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: cluster-secret}
      - {base: remote-application}
