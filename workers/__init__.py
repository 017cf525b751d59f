"""Work in other processes, which can be timed, killed and replaced, and which never outlive this one.

`pool` is what commands use. `children` starts a process, `stopwatch` times it, and `machine` sizes the pool.
"""
