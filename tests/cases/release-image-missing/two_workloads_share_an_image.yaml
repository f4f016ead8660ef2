# It is reported once.
expect: warn
base: release-image-missing-example
write:
  helmRelease:
    objects:
      - {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/shop/web:9"}]}}}}
      - {base: deployment, metadata: {name: api}, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/shop/web:9"}]}}}}
