"""What runs inside a task. Hadoop's workers get this room, and may have Python 3.8.

Of the rest of mrlab they get only the modules in `ALSO_SHIPPED`, so it imports no other.
"""

# Jobs import text and keys by those names. Every room imports errors and messages.
ALSO_SHIPPED = ("__init__", "errors", "keys", "messages", "text")
