# Case and a trailing slash do not change what the URL names.
expect: quiet
fixtures: [arc-namespace, arc-controller]
old: {base: runner-set}
write:
  base: runner-set
  spec: {githubConfigUrl: "https://github.com/Example-Org/"}
