# 38 characters fill the label exactly.
expect: quiet
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml: {base: runtime-values-bundled, global: {runtime: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}}
