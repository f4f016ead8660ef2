# Its class allows that.
expect: quiet
cluster: [{base: bound-claim}, {base: storage-class, allowVolumeExpansion: true}]
check: {files: {all.yaml: [{base: larger-claim}]}}
