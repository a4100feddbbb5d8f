"""The parts that screens are built from.

They report by callbacks, not messages: a callback has run before the next key is read, so keys
typed ahead always meet the state that the keys before them left.
"""
