# The image may well be there.
expect: quiet
base: release-image-missing-example
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/closed/web:1"}]}}}}
