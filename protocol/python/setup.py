"""A wheel that holds the native part is for one kind of machine, and one version of Python."""
from pathlib import Path

from setuptools import Distribution, setup


class PerhapsNative(Distribution):
    def has_ext_modules(self) -> bool:
        return any(Path("flockd").glob("_native*.so"))


setup(distclass=PerhapsNative)
