# A labelled set waits for its controller.
expect: warn
fixtures: [arc-namespace]
write: {base: runner-set}
