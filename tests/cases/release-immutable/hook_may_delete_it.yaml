# Charts ship such Jobs to get past this very error.
expect: warn
base: selector-upgrade
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: setup-hook}, {base: relabelled}]}}
