# Go cannot parse it.
expect: deny
fixtures: [arc-namespace, arc-controller]
write: {base: runner-set, spec: {proxy: {https: {url: "10.0.0.1:3128"}}}}
