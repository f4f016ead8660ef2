# A server-side apply needs the keys of a list to be unique.
expect: deny
write:
  helmRelease:
    applyMethod: ssa
    objects:
      - {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, env: [{name: A, value: a}, {name: A, value: b}]}]}}}}
