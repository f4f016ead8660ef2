# Nothing says that it was meant for a workload of this release.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: web-service, spec: {selector: {app: null, component: database}}}
