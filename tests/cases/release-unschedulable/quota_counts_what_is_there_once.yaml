# The input is in the cluster already, with its quantity in another spelling.
expect: quiet
cluster:
  - {base: full-quota}
  - {base: running-pair}
check:
  files:
    shop.yaml:
      - {base: pair, spec: {template: {spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 0.2}}}]}}}}
