# A pull request is checked with an account that only reads.
expect: quiet
user: installer
check: {files: {web.yaml: [{base: deployment}]}}
