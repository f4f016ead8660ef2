# CEL has no cost limit, so only `check` runs it.
expect: deny
cluster: [{base: sized-crd}]
check: {files: {widget.yaml: [{base: widget, spec: {size: 7}}]}}
