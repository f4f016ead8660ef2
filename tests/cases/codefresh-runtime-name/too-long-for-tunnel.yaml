# The tunnel's host label holds the account ID too.
expect: deny
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml: {base: runtime-values-bundled, global: {runtime: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}}
