# A cluster without nodes is not judged.
expect: quiet
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}
