# Some charts apply their CRDs from a Job.
expect: warn
check: {files: {all.yaml: [{base: setup-hook}, {base: widget}]}}
