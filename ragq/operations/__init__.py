"""What a caller can do, a module for each noun.

An operation checks which collections and records the caller may touch, owns its transaction, and
submits its tasks. It takes and gives typed records, and knows nothing of HTTP.
"""
