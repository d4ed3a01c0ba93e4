"""The lectures and exercises, installed as helpers.notebooks for `neural-lectures open` to copy."""
