# Without a tunnel, a name may have 63 characters.
expect: quiet
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-without-tunnel
        global: {runtime: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
