# That is left to release-class-missing.
expect: quiet
write: {base: manual-set}
