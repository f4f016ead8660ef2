# A Job that has the name among its arguments probably creates it.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: web}
      - {base: job, spec: {template: {spec: {containers: [{name: init, image: init, args: [--secret-name=database]}]}}}}
