# The init container runs before the variables of the other containers are resolved.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: web, spec: {template: {spec: {serviceAccountName: maker, initContainers: [{name: init, image: init}]}}}}
      - {base: maker-account}
      - {base: maker-role}
      - {base: maker-binding}
