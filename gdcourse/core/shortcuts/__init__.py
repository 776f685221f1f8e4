"""Faster ways to compute what the descent loop would, for least squares on a basis model.

They use the eigenvalues of lesson 06 and further linear algebra. No lesson needs you to read them.
"""
