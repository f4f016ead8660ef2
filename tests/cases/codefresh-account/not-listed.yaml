# No host is called unless it is listed.
expect: quiet
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}
