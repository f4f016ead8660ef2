# The input brings the kind.
expect: quiet
check: {files: {all.yaml: [{base: widget-crd}, {base: widget}]}}
