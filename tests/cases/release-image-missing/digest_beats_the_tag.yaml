# The tag exists, but a node pulls by the digest.
expect: warn
base: release-image-missing-example
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/shop/web:1.4@sha256:0123"}]}}}}
