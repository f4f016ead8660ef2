# Pods of another release may match.
expect: unchecked
forbidden: [pods]
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: misspelt-service}
