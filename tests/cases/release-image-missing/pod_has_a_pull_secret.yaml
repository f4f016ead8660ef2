# A 404 may hide a private image.
expect: quiet
base: release-image-missing-example
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/shop/web:9"}], imagePullSecrets: [{name: pull}]}}}}
