"""Checked derivations, answer keys, exams and code checks for the linear algebra of computer vision."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
