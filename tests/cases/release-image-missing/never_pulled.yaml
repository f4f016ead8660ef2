# The image is on the nodes.
expect: quiet
base: release-image-missing-example
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/shop/web:9", imagePullPolicy: Never}]}}}}
