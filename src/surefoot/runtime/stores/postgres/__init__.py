"""Runs in Postgres. Every statement is a transaction of its own, and leaves nothing behind in its session.

So any pooler will do, and a process that is paused between two statements holds no lock.
"""
