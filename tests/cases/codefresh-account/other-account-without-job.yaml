# Without the Job and the tunnel, nothing is known to use the ID.
expect: warn
base: codefresh-example
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {codefresh: {accountId: other}, runtime: {ingressUrl: 'https://runtime.example.test'}}
        installer: {skipValidation: true}
        tunnel-client: {enabled: false}
