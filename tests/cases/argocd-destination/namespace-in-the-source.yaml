# The Application's status shows that it deploys the namespace itself.
expect: quiet
write:
  base: application
  spec: {destination: {namespace: shop}}
  status: {resources: [{kind: Namespace, name: shop}]}
