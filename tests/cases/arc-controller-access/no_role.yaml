# Plain YAML has no manager Role.
expect: warn
fixtures: [arc-controller]
write: {base: runner-set}
