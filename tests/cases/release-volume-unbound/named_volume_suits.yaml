# The release brings both.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: manual-volume}
      - {base: manual-claim, spec: {volumeName: disk}}
