"""From a lab's text source to its notebooks. docs/authoring.md describes the source."""
