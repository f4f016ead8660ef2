# Only the command line sends dry runs.
expect: quiet
rehearsal:
  - {base: pod-against-policy}
write:
  helmRelease:
    objects:
      - {base: deployment}
