"""Gradient descent, on NumPy alone.

`descent` has the loop that you wrote in lessons 04 and 05, and `objectives` the loss of lesson 02.
Start with those two. `inputs` and `settings` check the caller's arguments, `status` decides whether
a run converged or diverged, and `shortcuts` computes the same steps faster for linear models.
"""
