# Each part is a library that links only the parts listed before it.
