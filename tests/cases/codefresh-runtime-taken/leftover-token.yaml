# With this Secret, the Job expects the runtime to exist.
expect: deny
base: codefresh-example
cluster: [{base: runtime-token}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}
