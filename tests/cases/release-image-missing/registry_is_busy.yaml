# A rate limit says nothing about the image.
expect: unchecked
base: release-image-missing-example
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/busy/web:1"}]}}}}
