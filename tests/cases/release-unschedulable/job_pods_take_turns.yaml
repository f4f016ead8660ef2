# A Job's pods finish, and make room for one another and for the rest.
expect: quiet
cluster:
  - {base: node-a}
write:
  helmRelease:
    objects:
      - {base: job, spec: {parallelism: 5, template: {spec: {base: most-of-a-node}}}}
      - {base: large-web}
