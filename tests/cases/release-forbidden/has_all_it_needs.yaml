# Nothing more is asked for than the writes take.
expect: quiet
user: installer
cluster: [{base: installer-role}, {base: installer-binding}]
write: {helmRelease: {applyMethod: ssa, objects: [{base: settings}]}}
