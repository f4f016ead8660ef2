# It must not become part of a URL.
expect: quiet
base: release-image-missing-example
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/../../admin:1"}]}}}}
