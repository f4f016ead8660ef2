# The pod may land there.
expect: quiet
base: release-image-missing-example
cluster:
  - {base: arm-node}
  - {base: amd-node}
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/shop/web:1.4"}]}}}}
