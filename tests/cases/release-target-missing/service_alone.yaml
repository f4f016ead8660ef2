# Its workload is usually next in line.
expect: quiet
cluster:
  - {base: deployment}
write: {base: misspelt-service}
