"""From a course's folders to students' notebooks: build them, hand them out, update a copy."""
