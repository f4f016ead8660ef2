# The bundled Argo CD's Services do not exist yet.
expect: quiet
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}
