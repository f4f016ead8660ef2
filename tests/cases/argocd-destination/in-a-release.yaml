# An Application inside a Helm release is judged at the release.
expect: warn
write:
  helmRelease:
    objects:
      - {base: remote-application}
