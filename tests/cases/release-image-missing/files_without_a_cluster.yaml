# A registry can be asked without a cluster.
expect: warn
base: release-image-missing-example
check:
  files:
    all.yaml:
      - {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/shop/web:9"}]}}}}
  offline: true
