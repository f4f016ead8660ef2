# The node selector leaves only the arm64 node.
expect: warn
base: release-image-missing-example
cluster:
  - {base: arm-node}
  - {base: amd-node}
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/shop/web:1.4"}], nodeSelector: {pool: arm}}}}}
