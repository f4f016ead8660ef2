# A token in the URL is not repeated.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigUrl: "https://me:planted-token@github.com/a/b/c"}
