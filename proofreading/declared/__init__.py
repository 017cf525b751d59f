"""Relations whose names all have a `% let`. Nothing about them is guessed, so one that fails is wrong,
unless its place shows that it was never meant for all values.
"""
