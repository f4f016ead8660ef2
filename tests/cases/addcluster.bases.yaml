addcluster-permissions-example:
  user: installer
