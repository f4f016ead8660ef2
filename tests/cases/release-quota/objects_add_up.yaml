# A release without any workload is judged too.
expect: warn
cluster:
  - {base: quota, spec: {hard: {configmaps: 2}}, status: {used: {configmaps: 1}}}
write:
  helmRelease:
    objects:
      - {base: quota-settings}
      - {base: quota-settings, metadata: {name: more}}
