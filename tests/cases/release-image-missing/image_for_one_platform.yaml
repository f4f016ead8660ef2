# The architecture is in the image's configuration.
expect: warn
base: release-image-missing-example
cluster:
  - {base: arm-node}
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/shop/web:single"}]}}}}
