# No call is made, and nothing is said.
expect: quiet
base: release-image-missing-example
config: {allowHosts: [other.example.test]}
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/shop/web:9"}]}}}}
