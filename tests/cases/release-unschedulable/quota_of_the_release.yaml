# The release brings a quota that is too small for it.
expect: warn
write:
  helmRelease:
    objects:
      - {base: quota, spec: {hard: {pods: 1}}}
      - {base: pair}
