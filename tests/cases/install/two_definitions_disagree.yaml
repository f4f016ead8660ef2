# The input may be for two clusters, so neither Secret says which keys there are.
rule: release-reference-missing
expect: unchecked
check:
  files:
    prod.yaml: [{base: database}]
    staging.yaml: [{base: database, stringData: {password: null, user: shop}}]
    web.yaml:
      - base: deployment
        spec: {template: {spec: {containers: [{name: web, image: web, env: [{name: A, valueFrom: {secretKeyRef: {name: database, key: password}}}]}]}}}
