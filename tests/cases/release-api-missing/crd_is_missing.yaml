# Two objects of one missing kind are one finding.
expect: deny
check: {files: {all.yaml: [{base: widget}, {base: widget, metadata: {name: other}}]}}
