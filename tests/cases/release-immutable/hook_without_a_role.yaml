expect: deny
base: selector-upgrade
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: setup-hook}, {base: relabelled}]}}
